"""A message for a task: it joins the attempt that is under way, or else begins the next."""

from protocol.tasks import SendToTask, TaskDetail
from ui.web.components.basics import Box
from ui.web.components.forms import Field, Form, Values
from ui.web.views.messages import PendingMessages
from ui.web.window import Window

PLACEHOLDERS = {"under_way": "Message, sent when the agent is free", "queued": "Message, sent when the task starts"}


class TaskReply(Box):
    def __init__(self, window: Window, task: str) -> None:
        super().__init__("foot")
        self._window = window
        self._task = task
        self._draft = f"message.{task}"
        with self:
            self._pending = PendingMessages(window.core)
            with Form(self._send, "composer") as form:
                form.failures()
                self.field = Field("text", lines=1, draft=self._draft, enter_submits=True, required=True)
                self.field.set(aria_label="Message")
                self._button = form.button("Send", "")

    def refresh(self, detail: TaskDetail) -> None:
        task, refusal = detail.task, detail.refusals.get("send")
        self._pending.refresh([each for one in detail.sessions if one.id == task.session for each in one.messages])
        self._button.block(refusal)
        self.field.set(placeholder=refusal or PLACEHOLDERS.get(task.group, "Reply, which begins the next attempt"))

    async def _send(self, values: Values) -> None:
        await self._window.core.call(SendToTask(self._task, values["text"]))
        self._window.browser.spend_draft(self._draft, values["text"])
