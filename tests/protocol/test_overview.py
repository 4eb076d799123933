"""The overview travels as what is new in it."""

from datetime import UTC, datetime
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from protocol.attention import Overview, OverviewChange
from protocol.needs import Need

NOW = datetime.now(UTC)
WORDS = st.sampled_from("abc")
SESSIONS = st.builds(SimpleNamespace, id=WORDS, title=WORDS)
NEEDS = st.builds(lambda task, summary: Need("review", "project", None, task, "Title", summary, NOW), WORDS, WORDS)
OVERVIEWS = st.builds(Overview, st.just([]), st.lists(SESSIONS), st.lists(NEEDS), st.lists(WORDS))


@given(OVERVIEWS, OVERVIEWS)
def test_a_change_leads_from_any_overview_to_any_other(last, now):
    assert OverviewChange.between(last, now).applied_to(last) == now


def test_a_change_holds_only_what_is_new():
    def overview(asking):
        sessions = [SimpleNamespace(id=id, waiting=id in asking) for id in range(100)]
        reviews = [Need("review", "project", None, f"task {number}", "Title", "", NOW) for number in range(500)]
        questions = [Need("question", "project", id, None, "Title", "Which?", NOW) for id in asking]
        return Overview([], sessions, questions + reviews, [])

    now = overview(asking=[7])
    rest = OverviewChange.between(overview(asking=[]), now).rest
    assert (rest.sessions, rest.needs) == ([now.sessions[7]], [now.needs[0]])
