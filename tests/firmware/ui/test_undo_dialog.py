"""The Undo and Redo dialogs state what they will change."""

import pytest

from support.screens import find_layout_faults, get_flat_text, read_totals

# Anna and Carl each win 7: the game's 2, doubled in clubs, and 3 matadors.
WIN_BETTER = ("Anna", "Carl", "Better", "Won", "3")
FIRST_HAND = ("#menu", "Mistakes", "Hands", "‹ Earlier")
STRIKE_FIRST_HAND = (*FIRST_HAND, "Strike out", "Yes")
RAISE_TARIFF = ("#menu", "Table", "Tariff, rules", "1", "+1", "OK")
REDO = ("#menu", "Mistakes", "Redo")


@pytest.fixture
def two_hand_device(start_session):
    device = start_session(settings={"club": ["Erik"]})
    device.press(*WIN_BETTER, "All pass")
    return device


@pytest.mark.parametrize(
    ("keys", "undo_texts", "redo_texts"),
    [
        (WIN_BETTER, ["Hand 3", "Anna, with Carl"], ["Hand 3", "Anna, with Carl", "Anna +7"]),
        (
            STRIKE_FIRST_HAND,
            ["Hand 1", "It will count again.", "Anna +7, Bodil −7, Carl +7, Dorte −7"],
            ["Hand 1", "It will be struck out.", "Anna −7"],
        ),
        (
            (*FIRST_HAND, "Change", "Matadors", "1"),
            ["Hand 1", "3 matadors", "Anna +2"],
            ["Hand 1", "1 matador", "Anna −2"],
        ),
        ((*RAISE_TARIFF, "From now"), [": 3 → 2"], [": 2 → 3"]),
        ((*RAISE_TARIFF, "Whole evening", "Yes"), [": 3 → 2", "Anna −2"], [": 2 → 3", "Anna +2"]),
        (("#menu", "Players", "Rename", "Anna", "Erik"), ["Erik → Anna"], ["Anna → Erik"]),
        (
            ("#menu", "Players", "Join", "Erik", "Anna"),
            ["Clockwise: Anna, Bodil"],
            ["Clockwise: Anna, Erik, Bodil"],
        ),
        (("#menu", "Mistakes", "Dealer", "Anna"), ["Carl will deal."], ["Anna will deal."]),
        (
            ("#menu", "Table", "Change game", "Quadrille"),
            ["Quadrille → Skærvindsel"],
            ["Skærvindsel → Quadrille"],
        ),
        (
            ("#menu", "Table", "Money", "1", "0.25", "#menu"),
            ["A counter is worth: 0.25 → no money"],
            ["A counter is worth: no money → 0.25"],
        ),
    ],
)
def test_undo_and_redo_state_change(two_hand_device, keys, undo_texts, redo_texts):
    device = two_hand_device
    device.press(*keys)
    for route, expected_texts in ((["#back"], undo_texts), (REDO, redo_texts)):
        device.press(*route)
        for expected_text in expected_texts:
            assert expected_text in get_flat_text(device)
        assert not find_layout_faults(device.view())
        device.press("Yes")


def test_undo_in_mid_hand_warns_that_answers_are_lost(two_hand_device):
    two_hand_device.press("Anna", "#menu", "More…", "Mistakes", "Undo")
    assert "The answers so far in hand 3 will be lost." in get_flat_text(two_hand_device)


def test_reopening_keeps_correction_made_after_end(two_hand_device):
    device = two_hand_device
    device.press("#menu", "End", "Settle up", "Yes")
    device.press("#menu", "Hands", "‹ Earlier", "Strike out", "Yes", "#menu", "Undo")
    assert "The ending of the evening" in get_flat_text(device)
    device.press("Yes")
    assert "Who plays?" in device.text()
    assert set(read_totals(device).values()) == {0}
