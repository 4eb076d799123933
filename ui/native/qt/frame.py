"""Our own title bar and edges. The system moves and resizes, so that snapping and Wayland work.

They are widgets and no part of the page, so they also work while it shows a dialog, hangs or fails to load.
"""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QApplication, QHBoxLayout, QMainWindow, QWidget

HEIGHT, BUTTON_WIDTH = 32, 44
EDGE, CORNER = 4, 12
CLOSE_RED = "#c42b1c"
LEFT, TOP, RIGHT, BOTTOM = Qt.Edge.LeftEdge, Qt.Edge.TopEdge, Qt.Edge.RightEdge, Qt.Edge.BottomEdge
CURSORS = {  # the corners come last, and so lie on top
    LEFT: Qt.CursorShape.SizeHorCursor,
    RIGHT: Qt.CursorShape.SizeHorCursor,
    TOP: Qt.CursorShape.SizeVerCursor,
    BOTTOM: Qt.CursorShape.SizeVerCursor,
    TOP | LEFT: Qt.CursorShape.SizeFDiagCursor,
    BOTTOM | RIGHT: Qt.CursorShape.SizeFDiagCursor,
    TOP | RIGHT: Qt.CursorShape.SizeBDiagCursor,
    BOTTOM | LEFT: Qt.CursorShape.SizeBDiagCursor,
}


class Frame(QObject):
    """It gives way to the system's frame if the system refuses to move or resize a window that has none."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.colours: dict[str, QColor] = {}
        self._bar = TitleBar(self)
        window.setMenuWidget(self._bar)
        self._grips = [Grip(self, edges) for edges in CURSORS]
        window.installEventFilter(self)

    def tint(self, colours: dict[str, str]) -> None:
        self.colours = {token: QColor(colour) for token, colour in colours.items()}
        palette = self.window.palette()
        palette.setColor(self.window.backgroundRole(), self.colours["line"])  # it shows in the margins, as a border
        self.window.setPalette(palette)
        self._bar.update()

    def toggle_maximised(self) -> None:
        self.window.setWindowState(self.window.windowState() ^ Qt.WindowState.WindowMaximized)

    def start_moving(self) -> None:
        if not self.window.windowHandle().startSystemMove():
            self._give_way()

    def start_resizing(self, edges: Qt.Edge) -> None:
        if not self.window.windowHandle().startSystemResize(edges):
            self._give_way()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.WindowStateChange):
            self._arrange()
        elif event.type() in (QEvent.Type.WindowTitleChange, QEvent.Type.ActivationChange):
            self._bar.update()
        return False

    def _arrange(self) -> None:
        floats = not (self.window.isMaximized() or self.window.isFullScreen())
        self.window.setContentsMargins(*[int(floats)] * 4)
        self._bar.maximise.set_name("Restore" if self.window.isMaximized() else "Maximise")
        for grip in self._grips:
            grip.setVisible(floats)
            grip.place()

    def _give_way(self) -> None:
        self.window.removeEventFilter(self)
        self._bar.hide()
        for grip in self._grips:
            grip.hide()
        self.window.setContentsMargins(0, 0, 0, 0)
        self.window.setWindowFlag(Qt.WindowType.FramelessWindowHint, False)
        self.window.show()  # changing a flag hides it


class TitleBar(QWidget):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame.window)
        self._frame = frame
        self._pressed_at: QPoint | None = None
        self.maximise = WindowButton(frame, "Maximise", frame.toggle_maximised)
        self.setFixedHeight(HEIGHT)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 1)
        row.setSpacing(0)
        row.addStretch()
        row.addWidget(WindowButton(frame, "Minimise", frame.window.showMinimized))
        row.addWidget(self.maximise)
        row.addWidget(WindowButton(frame, "Close", frame.window.close))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, window = self._frame.colours, self._frame.window
        room = self.rect().adjusted(3 * BUTTON_WIDTH, 0, -3 * BUTTON_WIDTH, -1)
        with QPainter(self) as painter:
            painter.fillRect(self.rect().adjusted(0, 0, 0, -1), colours["side"])
            window.windowIcon().paint(painter, QRect(31, 7, 16, 16))  # above the middle of the rail
            font = painter.font()
            font.setPixelSize(12)
            painter.setFont(font)
            painter.setPen(colours["text" if window.isActiveWindow() else "dim"])
            title = painter.fontMetrics().elidedText(window.windowTitle(), Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter, title)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Not at the press: the system then takes the pointer, and a second click would not arrive."""
        if self._pressed_at is None:
            return
        if (event.position().toPoint() - self._pressed_at).manhattanLength() >= QApplication.startDragDistance():
            self._pressed_at = None
            self._frame.start_moving()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = None
        if event.button() == Qt.MouseButton.LeftButton:
            self._frame.toggle_maximised()


class WindowButton(QAbstractButton):
    def __init__(self, frame: Frame, name: str, action: Callable[[], object]) -> None:
        super().__init__()
        self._frame = frame
        self.set_name(name)
        self.setFixedSize(BUTTON_WIDTH, HEIGHT - 1)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay with the page
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: action())

    def set_name(self, name: str) -> None:
        self.setText(name)  # for screen readers; it is not drawn
        self.setToolTip(name)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, name = self._frame.colours, self.text()
        paper, ink = colours["side"], colours["dim"]
        if self.underMouse():
            paper, ink = (
                (QColor(CLOSE_RED), QColor("white")) if name == "Close" else (colours["chosen"], colours["text"])
            )
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), paper)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(ink, 1))
            painter.setBrush(paper)
            painter.translate(BUTTON_WIDTH // 2 - 4.5, HEIGHT // 2 - 5.5)  # so that lines fall on whole pixels
            match name:
                case "Minimise":
                    painter.drawLine(0, 5, 9, 5)
                case "Maximise":
                    painter.drawRoundedRect(QRectF(0, 0, 9, 9), 1.5, 1.5)
                case "Restore":
                    painter.drawRoundedRect(QRectF(2, 0, 7, 7), 1.5, 1.5)
                    painter.drawRoundedRect(QRectF(0, 2, 7, 7), 1.5, 1.5)
                case "Close":
                    painter.drawLine(0, 0, 9, 9)
                    painter.drawLine(0, 9, 9, 0)


class Grip(QWidget):
    """An unseen strip along an edge, or a square in a corner."""

    def __init__(self, frame: Frame, edges: Qt.Edge) -> None:
        super().__init__(frame.window)
        self._frame = frame
        self._edges = edges
        self.setCursor(CURSORS[edges])

    def place(self) -> None:
        whole, edges = self._frame.window.size(), self._edges
        thickness = EDGE if edges in (LEFT, TOP, RIGHT, BOTTOM) else CORNER
        width = thickness if edges & (LEFT | RIGHT) else whole.width()
        height = thickness if edges & (TOP | BOTTOM) else whole.height()
        x = whole.width() - width if edges & RIGHT else 0
        y = whole.height() - height if edges & BOTTOM else 0
        self.setGeometry(x, y, width, height)
        self.raise_()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._frame.start_resizing(self._edges)
