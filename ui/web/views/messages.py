"""Text for an agent that waits for the right moment, and what became of it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from protocol.messages import Request
from protocol.sessions import CancelMessage, Message, ReleaseMessage, Session
from protocol.tasks import TaskDetail
from ui.web.components.actions import Action
from ui.web.components.basics import Box
from ui.web.components.forms import Field, Form, Values
from ui.web.components.rows import Row, Rows
from ui.web.spans import Span
from ui.web.window import Window
from ui.web.wording import general as wording
from ui.words.sessions import is_agent

FOR_A_TASK = {"under_way": "Message, sent when the agent is free", "queued": "Message, sent when the task starts"}


class Composer(Box):
    """A field for a session or a task, beneath its messages that are on their way."""

    def __init__(self, window: Window, about: str, request: Callable[[str, str], Request[Any]]) -> None:
        super().__init__("foot")
        self._core = window.core
        draft = f"message.{about}"

        async def send(values: Values) -> None:
            await window.core.call(request(about, values["text"]))
            window.browser.spend_draft(draft, values["text"])

        with self:
            self._list = Rows("Messages on their way", "messages")
            with Form(send, "composer") as form:
                form.failures()
                self.field = Field("text", lines=1, draft=draft, enter_submits=True, required=True)
                self.field.set(aria_label="Message")
                self._button = form.button("Send", "")

    def show_session(self, session: Session) -> None:
        usual = "Message, sent when the agent is free" if is_agent(session) else "Command"
        obstacle = None if session.state in ("live", "asleep") else "The session is not running."
        self._show(session.messages, obstacle, "Message, which wakes it" if session.state == "asleep" else usual)

    def show_task(self, detail: TaskDetail) -> None:
        task, refusal = detail.task, detail.refusals.get("send")
        pending = [each for one in detail.sessions if one.id == task.session for each in one.messages]
        self._show(pending, refusal, refusal or FOR_A_TASK.get(task.group, "Reply, which begins the next attempt"))

    def _show(self, pending: list[Message], obstacle: str | None, placeholder: str) -> None:
        self._list.show([self._row(message) for message in pending])
        self._button.block(obstacle)
        self.field.set(placeholder=placeholder)

    def _row(self, message: Message) -> Row:
        def action(label: str, request: ReleaseMessage | CancelMessage) -> Action:
            return Action(label, f"{label}: {message.text[:60]}", partial(self._core.call, request))

        actions = [action("Send now", ReleaseMessage(message.session, message.id))] if message.releasable else []
        if message.status != "sent":
            label = "Cancel" if message.status == "held" else "Dismiss"
            actions.append(action(label, CancelMessage(message.session, message.id)))
        return Row(message.id, [[Span(message.text)], wording.message_state(message)], None, actions, hint=message.text)
