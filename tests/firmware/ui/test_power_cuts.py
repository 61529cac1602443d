"""Power cuts in one step of each kind. `python benchmarks/power_cuts.py` covers a whole session."""

import itertools
from collections import Counter

import pytest

from support.power_cuts import ANSWER, SHORT_SCRIPT, cut_power_at_each_operation, record_steps


@pytest.fixture(scope="module")
def step_pairs_by_kind(tmp_path_factory):
    """Return one step of each kind, paired with the step after it."""
    steps = record_steps(tmp_path_factory.mktemp("recording"), [*SHORT_SCRIPT, ANSWER])
    pairs = list(itertools.pairwise(steps))
    start, void, resume, undo, join = [
        (step, next_step) for step, next_step in pairs if len(step.key_ids) > 1
    ]
    hand = next(
        (step, next_step)
        for step, next_step in pairs
        if step.state_after.table_fields["hands"] == 2
    )
    return {
        "start": start,
        "answer": pairs[2],
        "hand": hand,
        "void in mid-hand": void,
        "resume": resume,
        "undo": undo,
        "join": join,
    }


@pytest.mark.parametrize(
    "kind", ["start", "answer", "hand", "void in mid-hand", "resume", "undo", "join"]
)
def test_power_cut_at_any_write_loses_at_most_current_press(start_device, step_pairs_by_kind, kind):
    counts = Counter()
    cut_power_at_each_operation(start_device(usb=False), *step_pairs_by_kind[kind], counts)
    assert counts["press kept"] + counts["press lost"] == counts["cuts"] >= 2
    assert counts["cuts during recovery"] or kind in ("start", "answer")
