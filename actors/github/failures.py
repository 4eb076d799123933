"""What a failed gh means. Nearly every failure exits with 1, so its words decide."""

import re

from actors.toolkit.text import one_line
from hostd.machine.commands import Finished
from protocol.errors import IcodeError

_NEEDS_LOGIN = 4
_MAX_QUOTE = 600


def missing() -> IcodeError:
    remedy = "Install it from https://cli.github.com, then run `gh auth login`."
    return IcodeError("GH_MISSING", "GitHub's gh is not on your PATH.", remedy)


def failed(why: str, remedy: str = "Try again; `gh auth status` shows whether gh reaches GitHub.") -> IcodeError:
    return IcodeError("GH_FAILED", why, remedy)


def refusal(repository: str, finished: Finished) -> IcodeError:
    code, errors = finished.code, finished.errors
    if "HTTP 422" in errors:  # `gh api` leaves the reason in its output
        errors += " " + finished.output[:_MAX_QUOTE].decode(errors="replace")
    said = f"gh said: “{one_line(errors, _MAX_QUOTE)}”" if errors else f"gh exited with {code}."
    if code == _NEEDS_LOGIN or re.search(r"HTTP 401\b", errors):
        host = repository.partition("/")[0]
        remedy = f"Run `gh auth login --hostname {host}`."
        return IcodeError("GH_SIGNED_OUT", f"You are not signed in to {host}. {said}", remedy)
    if re.search(r"rate limit|HTTP 429\b|submitted too quickly", errors, re.IGNORECASE):
        remedy = "Wait; the allowance is renewed within an hour."
        return IcodeError("GH_LIMITED", f"GitHub is limiting your requests. {said}", remedy)
    if re.search(r"HTTP (404|410)\b|Could not resolve to an? ", errors):
        remedy = "Check the name and the number, and that the account in `gh auth status` may see it."
        return IcodeError("GH_NOT_FOUND", f"GitHub did not find that in {repository}. {said}", remedy)
    return failed(f"A request about {repository} failed. {said}", "Deal with what gh names, then try again.")
