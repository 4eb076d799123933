"""Which cars of a train go through. Pure rules, but for the trials that they ask for."""

from collections.abc import Awaitable, Callable, Sequence

from attrs import Factory, define, frozen

from protocol.checkout_landing import Coupled
from protocol.landing import Car
from protocol.phrases import first_few


@frozen
class Trial:
    coupled: list[Coupled]  # one for each car
    failure: str | None  # of setup or check, on all of those that went on


# Couples these cars onto that commit, and checks the result. With no cars, it checks the commit itself.
Try = Callable[[str, Sequence[Car]], Awaitable[Trial]]


@define
class Sorted:
    commit: str
    through: list[Car] = Factory(list)
    returned: dict[str, str] = Factory(dict)  # reasons, by the cars' ids
    conflicting: set[str] = Factory(set)


async def sort_out(tip: str, cars: Sequence[Car], attempt: Try) -> Sorted:
    """One trial serves a train that is well. Otherwise halving finds the first car with which it fails.

    Those behind that one are tried anew, since they may have conflicted only with it.
    """
    result, left = Sorted(tip), list(cars)
    while left:
        trial = await attempt(result.commit, left)
        on_board = [place for place, each in enumerate(trial.coupled) if each.commit]
        good, bad, failure = -1, len(on_board) - 1, trial.failure
        while failure and bad - good > 1:
            middle = (good + bad) // 2
            if found := (await attempt(trial.coupled[on_board[middle]].commit or "", [])).failure:
                bad, failure = middle, found
            else:
                good = middle
        settled = on_board[bad] if failure else len(left)
        for car, coupled in zip(left[:settled], trial.coupled, strict=False):
            if coupled.commit:
                result.commit, result.through = coupled.commit, [*result.through, car]
            else:
                result.returned[car.id] = _conflict(car, coupled, result.through)
                result.conflicting.add(car.id)
        if failure and result.commit == tip and (alone := (await attempt(tip, [])).failure):
            reason = f"{left[0].onto} fails by itself, and these do not mend that. {alone}"
            result.returned |= dict.fromkeys((car.id for car in left[settled:]), reason)
            break
        if failure:
            result.returned[left[settled].id] = f"It fails on {_ahead(left[settled], result.through)}. {failure}"
        left = left[settled + 1 :]
    return result


def _conflict(car: Car, coupled: Coupled, through: list[Car]) -> str:
    if not (files := coupled.conflicts):
        return f"Git cannot apply it to {_ahead(car, through)}:\n{coupled.refusal}"
    return f"It conflicts with {_ahead(car, through)}, in {first_few(files, most=10)}."


def _ahead(car: Car, through: list[Car]) -> str:
    titles = ", ".join(f"“{each.title}”" for each in through[-5:])
    return f"{car.onto} after {'…, ' if through[5:] else ''}{titles}" if through else car.onto
