"""One-time tickets, each of which opens the control room once.

They are signed with a secret of the running interface, so a second `icode ui` can make one without sending anything
to a port that some other program may have taken over.
"""

import hmac
import secrets

LIFETIME_SECONDS = 600


class Tickets:
    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()
        self._spent: dict[str, int] = {}  # each until it expires

    def issue(self, now: float) -> str:
        claim = f"{int(now) + LIFETIME_SECONDS}.{secrets.token_hex(8)}"
        return f"{claim}.{self._sign(claim)}"

    def redeem(self, ticket: str, now: float) -> bool:
        claim, _, signature = ticket.rpartition(".")
        if not same_secret(signature, self._sign(claim)) or ticket in self._spent:
            return False
        self._spent = {spent: expiry for spent, expiry in self._spent.items() if now < expiry}
        self._spent[ticket] = int(claim.partition(".")[0])
        return now < self._spent[ticket]

    def _sign(self, claim: str) -> str:
        return hmac.digest(self._secret, claim.encode(), "sha256")[:16].hex()


def same_secret(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(), secret.encode())
