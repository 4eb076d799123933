"""Writes and edits a note, and sends the notes."""

from functools import partial

from protocol.notes import AddNote, Anchor, EditNote, Note, RemoveNotes, SendNotes
from ui.web.components.basics import Box, Button, Handler, Region, Toast
from ui.web.components.forms import Field, Form, Values
from ui.web.review.live import Live
from ui.words.basics import count
from ui.words.sessions import note_place


class NoteBox(Region):
    def __init__(self, live: Live) -> None:
        super().__init__("note-box")
        self._live = live

    def write(self, about: Anchor | Note, afterwards: Handler = lambda: None) -> None:
        """The browser keeps the text of a new note until it is saved, whichever lines it ends up on."""
        live, session = self._live, self._live.session.id
        draft = f"note.{session}" if isinstance(about, Anchor) else None

        def close() -> None:
            self.show(None, lambda _: None)
            afterwards()

        async def save(values: Values) -> None:
            text = values["text"]
            await live.core.call(
                AddNote(session, about, text) if isinstance(about, Anchor) else EditNote(session, about.id, text)
            )
            if draft:
                live.window.browser.spend_draft(draft, text)
            close()

        def build(_: object) -> None:
            last = about.first + len(about.lines) - 1 if isinstance(about, Anchor) else about.last
            place = note_place(about.path, about.side, about.first, last)
            with Form(save, "composer", aria_label="Note") as form:
                Box("dim small cut whole-row", f"Note on {place}")
                form.failures()
                field = Field(
                    "text", lines=2, draft=draft, required=True, aria_label="Note", placeholder="What should change?"
                )
                field.set(initial=about.text if isinstance(about, Note) else "").classes("whole-row").focus()
                field.on("keydown.esc", close, [])
                with Box("buttons whole-row"):
                    Button("Cancel", close).set(aria_label="Cancel the note")
                    form.button("Save note")

        self.show(about, build)


class NoteSender(Region):
    """What is yet to be sent, or why what was sent has not arrived."""

    def __init__(self, live: Live, list_them: Handler) -> None:
        super().__init__("banners")
        self._live, self._list_them = live, list_them

    def refresh(self) -> None:
        notes = self._live.notes
        waiting = next((f"{it.status.capitalize()} · {it.reason}" for it in notes if it.reason), "")
        self.show((sum(note.status == "draft" for note in notes), waiting), lambda it: self._build(*it))

    async def send(self) -> None:
        await self._live.core.call(SendNotes(self._live.session.id))

    def _build(self, drafts: int, waiting: str) -> None:
        if drafts or waiting:
            with Box("banner sender"):
                Box("grow dim", waiting)
                Button("List the notes", self._list_them, "quiet")
                if drafts:
                    Button(f"Send {count(drafts, 'note')}", self.send, "primary")


async def remove_notes(live: Live, ids: list[str]) -> None:
    await live.core.call(RemoveNotes(live.session.id, ids))
    undo = partial(live.core.call, RemoveNotes(live.session.id, ids, undo=True))
    Toast(f"Removed {count(len(ids), 'note')}.", undo=undo)
