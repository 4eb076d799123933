"""What `icode diag` can learn of the guests only through the core."""

import trio
from attrs import evolve

from actors.core.parts import Parts
from protocol.checkout import FindMissing
from protocol.errors import IcodeError
from protocol.system import EXAMINING_SECONDS, ExamineGuests, GuestReport
from protocol.targets import LOCAL


async def examine_guests(parts: Parts, _: ExamineGuests) -> list[GuestReport]:
    reports = {it.name: GuestReport(it) for it in await parts.targets.known() if it.name != LOCAL}

    async def examine(name: str) -> None:
        target = parts.targets.named(name)

        def note(**found: object) -> None:
            reports[name] = evolve(reports[name], **found)  # type: ignore[arg-type]

        try:
            with trio.fail_after(EXAMINING_SECONDS):
                checkouts = [actor.record.checkout for actor in parts.roster.owners_on(target)]
                note(missing=await target.call(FindMissing(checkouts)))
                note(terminals=await target.host.terminals())
                note(host=target.host.connection and target.host.connection.welcome)
                note(harnesses=await parts.harnesses.on(target).describe())
        except (IcodeError, trio.TooSlowError) as error:
            note(problem=str(error) or f"It did not answer in {EXAMINING_SECONDS} s.")

    async with trio.open_nursery() as nursery:
        for name in [name for name, report in reports.items() if report.target.state == "connected"]:
            nursery.start_soon(examine, name)
    return list(reports.values())
