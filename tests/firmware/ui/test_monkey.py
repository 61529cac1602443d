"""Short runs of random presses. `python benchmarks/monkey.py` makes 200,000."""

import pytest

from support.monkey import run_random_presses

PRESS_COUNT = 500


@pytest.mark.parametrize("seed", range(11))
def test_random_presses_with_chip_heap_keep_invariants(tmp_path, seed):
    assert run_random_presses(tmp_path, seed, PRESS_COUNT)


@pytest.mark.parametrize("seed", range(11, 22))
def test_random_presses_with_chip_stack_keep_invariants(tmp_path, seed):
    assert run_random_presses(tmp_path, seed, PRESS_COUNT, limit="stack")
