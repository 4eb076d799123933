import re
from datetime import datetime
from zoneinfo import ZoneInfo

from protocol.attention import ReadTaskLog
from protocol.metrics import GetMetrics, Range
from protocol.tasks import AcceptTask, RejectTask
from tests.support.history import days_ago, history


def test_real_tasks_are_counted_and_rework_finishes_none(sandbox, desk):
    desk.new("Later", backlog=True)
    task = desk.reviewed()
    desk.call(RejectTask(task.id, reason="write b.txt again", rework=True))
    desk.wait(task, stage="review", tries=2)
    assert [each.details["rework"] for each in desk.call(ReadTaskLog(task.id)) if each.kind == "task.rejected"] == [
        True
    ]
    assert sandbox.json("metrics")["finished"] == 0

    desk.call(AcceptTask(task.id))
    with history(sandbox) as past:
        past.usage(task.project, "codex", days_ago(2), 1200, 34, None)
        past.failed_task(task.project, "Old \x1b[2J one", days_ago(40))
    found = sandbox.json("metrics", "--days", "7")
    assert [found[key] for key in ("days", "created", "finished", "done", "merged", "backlog")] == [7, 2, 1, 1, 0, 1]
    assert (len(found["series"]), found["stuck"]["count"]) == (7, 1)
    assert found["cycle_time"]["p50"] > 0
    text = sandbox.icode("metrics").stdout
    assert all(part in text for part in ("1 (1 accepted)", "Failed · 40d  Old ␛[2J one"))
    assert re.search(r"1,200 +34 +unknown", text)


def test_the_days_are_the_callers_and_a_bad_range_is_refused(sandbox, workbench):
    assert workbench.refusal(GetMetrics(Range(0))).code == "BAD_VALUE"
    assert workbench.refusal(GetMetrics(Range(zone="../Mars"))).code == "BAD_VALUE"
    assert sandbox.icode("metrics", "--days", "366").returncode == 2
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # never on the same day
        sandbox.setenv(TZ=zone)
        before, end, after = datetime.now(ZoneInfo(zone)), sandbox.json("metrics")["end"], datetime.now(ZoneInfo(zone))
        assert end in (f"{before:%F}", f"{after:%F}")
