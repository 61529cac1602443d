"""Tests of prefetching, and of presses that come faster than the panel can refresh."""

import random

import pytest

from support.evenings import SessionDriver
from support.monkey import choose_next_key
from support.screens import APP, STATE, render_picture

# Anna, with Carl, in clubs, won, three matadors: the game's 2, doubled for clubs, and 3.
WIN_LABELS = ("Anna", "Carl", "Longest in ♣", "Won", "3")
WIN_KEY_IDS = ("#1", "#3", "#2", "#1", "#4")


@pytest.fixture
def start_copy(start_device, tmp_path):
    """Return a function that switches on another device in the same new session."""
    files = SessionDriver(tmp_path / "table").build_device_files()
    return lambda: start_device(files, usb=False)


def read_ledger_records(device):
    (ledger,) = [data for path, data in device.files().items() if path.endswith(".ledger")]
    return [line for line in ledger.splitlines() if line]


def test_partnership_win_takes_five_presses_and_passed_deal_one(start_copy):
    device = start_copy()
    record_count = len(read_ledger_records(device))
    device.press(*WIN_LABELS)
    assert "Bodil and Dorte pay 7 each" in device.text()
    assert len(read_ledger_records(device)) == record_count + 1
    device.press("#5")
    assert "hand 3" in device.text()
    assert len(read_ledger_records(device)) == record_count + 2


@pytest.mark.parametrize("idle_ms", [0, 6100, 700_000], ids=["awake", "switching off", "asleep"])
@pytest.mark.parametrize(
    ("bounce_count", "extra_key_ids"), [(0, ()), (5, ()), (5, ("#5",)), (0, ("#4",))]
)
def test_presses_250_ms_apart_enter_exactly_one_hand(
    start_copy, idle_ms, bounce_count, extra_key_ids
):
    slow_device = start_copy()
    fast_device = start_copy()
    for device in (slow_device, fast_device):
        device.press("#5")
    slow_device.press(*WIN_LABELS)
    fast_device.wait(idle_ms)
    refresh_count = len(fast_device.panel.refreshes)
    for press_index, key_id in enumerate(WIN_KEY_IDS + extra_key_ids):
        fast_device.tap(key_id, after_ms=250 if press_index else 0, bounce=bounce_count)
    fast_device.settle()
    assert len(fast_device.panel.refreshes) - refresh_count < 5
    assert "Bodil and Dorte pay 7 each" in fast_device.text()
    assert read_ledger_records(fast_device) == read_ledger_records(slow_device)
    assert fast_device.panel.picture == slow_device.panel.picture


@pytest.mark.parametrize(
    "idle_ms", [0, 7_000, 700_000], ids=["awake", "high voltage off", "asleep"]
)
def test_prefetched_plan_gives_same_picture_as_full_render(start_copy, idle_ms):
    device = start_copy()
    keys = ("Anna", "Carl", "#back", "#5", "Carl", "#menu", "#menu", "Better", "Won", "3")
    for key in keys:
        device.wait(idle_ms)
        device.press(key)
        assert device.panel.picture == render_picture(device.view()), key


def test_app_without_prefetch_shows_same_screens(start_copy):
    default_device = start_copy()
    plain_device = start_copy()
    plain_device.evaluate(f"{APP}.__init__({STATE}.context.platform, {APP}.renderer, False)")
    rng = random.Random(1)
    for press_index in range(100, 300):  # a phase of play, and then one of menus
        key_id = choose_next_key(rng, default_device.labels(), press_index)
        default_device.press(key_id)
        plain_device.press(key_id)
        assert plain_device.view() == default_device.view(), press_index
        assert plain_device.panel.picture == default_device.panel.picture, press_index
    assert plain_device.evaluate(f"{APP}._prefetcher") is None
    assert default_device.evaluate(f"{APP}._prefetcher is not None")
