"""What a session's state calls for: the banners above its terminal, and the actions on offer. Pure functions."""

from typing import NamedTuple

from protocol.recipes import RECIPE_FILE
from protocol.sessions import Session
from protocol.targets import LOCAL
from ui.web.wording.general import RUNNING

LEFT_TO_ITS_TASK = {"Remove", "Discard", "Forget", "Retry", "Start anyway"}


class Notice(NamedTuple):
    tone: str
    text: str
    offers: tuple[str, ...] = ()  # labels of the session's actions, the main one first
    urges: bool = True  # the main one, or else waiting is best


def session_notices(session: Session) -> list[Notice]:
    notices = [state] if (state := state_notice(session)) else []
    if session.setup_skipped and "Run setup" in on_offer(session):
        text = f"Setup was skipped, because its command in {RECIPE_FILE} had not been approved."
        notices.append(Notice("warning", text, ("Run setup",)))
    return notices + ([Notice("", session.notice)] if session.notice else [])


def state_notice(session: Session) -> Notice | None:
    name = session.harness_title
    if session.removing:
        return Notice("", "This session is being removed.")
    if session.scratch:
        return Notice("", "A landing train tries its result here. This checkout goes when that is done.")
    if session.worktree_state == "missing":
        text = f"The worktree {session.worktree} is gone. What was committed is on the branch {session.branch}."
        return Notice("bad", text, ("Repair",) if session.task else ("Repair", "Forget"))
    match session.state:
        case "preparing" if session.terminals:
            return Notice("", f"{name} starts when setup has ended.", ("Skip setup",), urges=False)
        case "setup_failed":
            cause = session.detail.partition("\n")[0]
            return Notice("bad", f"{cause} {name} has not started.", () if session.task else ("Retry", "Start anyway"))
        case "asleep" if session.resumable:
            return Notice("", f"{name} is asleep. Waking it continues its conversation.", ("Wake", "Restart"))
        case "asleep":
            return Notice("", f"{name} is asleep. Waking starts it anew in the same worktree.", ("Wake",))
        case "exited":
            tone = "bad" if session.exit_code and not (session.stopped or session.interrupted) else ""
            offers = ("Wake", "Restart") if session.resumable else ("Restart",)
            return Notice(tone, f"{name} {_ending(session)}. The worktree is kept.", offers)
        case "unavailable":
            silent = "The terminal host" if session.target == LOCAL else session.target
            return Notice("", f"{silent} does not answer, so this session may still be running.")
    return None


def on_offer(session: Session) -> set[str]:
    """The labels of the actions that make sense now. Whether one is allowed is for the core to say."""
    return _by_state(session) - (LEFT_TO_ITS_TASK if session.task else set())


def _by_state(session: Session) -> set[str]:
    always = {"Rename", "Copy path", "Copy branch", "Project settings"}
    if session.removing or session.scratch:
        return always
    if session.worktree_state == "missing":
        return always | {"Repair", "Forget", *(["Stop"] if session.state in RUNNING else [])}
    by_state = {
        "preparing": {"Stop", "Skip setup"},
        "setup_failed": {"Retry", "Start anyway"},
        "live": {"Stop", "Sleep", "Restart", "Run setup"},
        "asleep": {"Wake", "Restart", "Run setup"},
        "exited": {"Restart", "Run setup", *(["Wake"] if session.resumable else [])},
    }
    in_checkout = {"New shell", "Run", "Check", "Open in editor", "Remove", "Discard"}
    in_checkout |= set() if session.task or session.supervisor else {"Land"}
    return always | in_checkout | by_state.get(session.state, {"Stop", "Restart"})


def _ending(session: Session) -> str:
    if session.interrupted:
        return "was interrupted"
    if session.stopped:
        return "was stopped"
    if session.exit_code is None:
        return "has ended; its exit code is not known"
    return f"exited with code {session.exit_code}"
