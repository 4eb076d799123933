from contextlib import nullcontext

import pytest

from tests.chaos.faults import KINDS
from tests.chaos.run import chaos


@pytest.mark.slow
@pytest.mark.timeout(400)
def test_chaos(play, pytestconfig, capfd):
    seed, faults, kinds = map(pytestconfig.getoption, ("seed", "faults", "kind"))
    with capfd.disabled() if faults else nullcontext():
        play(chaos, seed, faults or len(KINDS), kinds)
