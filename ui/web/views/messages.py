"""Text for an agent that waits for the right moment, and what became of it."""

from functools import partial

from protocol.sessions import CancelMessage, Message, ReleaseMessage, SendMessage, Session
from ui import states
from ui.web import wording
from ui.web.components.actions import Action
from ui.web.components.basics import Box
from ui.web.components.forms import Field, Form, Values
from ui.web.components.rows import Row, Rows
from ui.web.core_link import CoreLink
from ui.web.spans import Span
from ui.web.window import Window


class Messages(Box):
    def __init__(self, window: Window, session: Session) -> None:
        super().__init__("foot")
        self._window = window
        self._session = session.id
        self._draft = f"message.{session.id}"
        with self:
            self._pending = PendingMessages(window.core)
            with Form(self._send, "composer") as form:
                form.failures()
                self.field = Field("text", lines=1, draft=self._draft, enter_submits=True, required=True)
                self.field.set(aria_label="Message")
                self._button = form.button("Send", "")

    def refresh(self, session: Session) -> None:
        self._pending.refresh(session.messages)
        self._button.block(None if session.state in ("live", "asleep") else "The session is not running.")
        if session.state == "asleep":
            self.field.set(placeholder="Message, which wakes it")
        else:
            self.field.set(
                placeholder="Message, sent when the agent is free" if states.is_agent(session) else "Command"
            )

    async def _send(self, values: Values) -> None:
        await self._window.core.call(SendMessage(self._session, values["text"]))
        self._window.browser.spend_draft(self._draft, values["text"])


class PendingMessages(Box):
    def __init__(self, core: CoreLink) -> None:
        super().__init__()
        self._core = core
        with self:
            self._list = Rows("Messages on their way", "messages")

    def refresh(self, messages: list[Message]) -> None:
        self._list.show([self._row(message) for message in messages])

    def _row(self, message: Message) -> Row:
        def action(label: str, request: ReleaseMessage | CancelMessage) -> Action:
            return Action(label, f"{label}: {message.text[:60]}", partial(self._core.call, request))

        actions = [action("Send now", ReleaseMessage(message.session, message.id))] if message.releasable else []
        if message.status != "sent":
            label = "Cancel" if message.status == "held" else "Dismiss"
            actions.append(action(label, CancelMessage(message.session, message.id)))
        return Row(message.id, [[Span(message.text)], wording.message_state(message)], None, actions, hint=message.text)
