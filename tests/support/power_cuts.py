"""Cuts the power at each flash operation of a scripted session, and checks the recovery.

The script is first run without cuts, and recorded as steps. Each step starts on the screen that a
power-up shows, so every cut can start from the flash image of its step.
"""

import json
import random
from dataclasses import dataclass, field

from spadille.scoring.hand_draft import MODE_LIVE
from spadille_host.firmware_build.littlefs_image import read_image_files
from spadille_host.sim import PowerLost, Simulator
from support.evenings import PLAYER_NAMES
from support.screens import STATE
from support.session_snapshot import (
    SessionSnapshot,
    assert_ledger_matches,
    read_ledger_bytes,
    read_snapshot,
)

CONFIG = {
    "club": PLAYER_NAMES,
    "entry": MODE_LIVE,
    "games": ["quadrille", "skat"],
    "options": {"quadrille": {"beasts_queued": True}},
}
DEVICE_FILES = {"/config.json": json.dumps(CONFIG).encode()}
PASS_PROBABILITY = 0.6
MAX_PAGE_TURNS = 3

# A script is a list of these two markers, and of tuples of key labels, key ids and markers.
HAND = "random answers to the end of the hand"
ANSWER = "one random answer"

MISTAKES = ("#menu", "Mistakes")
PLAYERS = ("#menu", "Players")
TABLE = ("#menu", "Table")
START = ("New table", "Quadrille", "4", "Anna", "Bodil", "Carl", "Dorte", "No date", "Anna")
UNDO = (*MISTAKES, "Undo", "Yes")
RESUME_LAST_HAND = ("#back", "Yes")
REDO = (*MISTAKES, "Redo", "Yes")
VOID = (*MISTAKES, "Hands", "‹ Earlier", "Strike out", "Yes")
JOIN = (*PLAYERS, "Join", "Erik", "Anna")
RAISE_TARIFF = (*TABLE, "Tariff, rules", "1", "+1", "OK", "Whole evening", "Yes")
END = ("#menu", "End", "Settle up", "Yes")

SHORT_SCRIPT = [START, HAND, HAND, ANSWER, ANSWER, VOID, HAND, RESUME_LAST_HAND, HAND, UNDO, JOIN]
FULL_SCRIPT = [
    *SHORT_SCRIPT,
    *[HAND] * 6,
    *(UNDO, UNDO, REDO, RAISE_TARIFF, UNDO, REDO),
    *[HAND] * 6,
    *(ANSWER, ANSWER, ANSWER, (*MISTAKES, "Penalty", "Carl", "+1", "OK"), HAND),
    *(ANSWER, ANSWER, (*MISTAKES, "Misdeal", "Same dealer"), HAND),
    *(ANSWER, ANSWER, (*PLAYERS, "Swap seats", "Bodil", "Dorte"), HAND),
    (*MISTAKES, "Hands", "‹‹ 10", "‹ Earlier", "Change", "#1", HAND),
    *((*PLAYERS, "Skip a hand", "Carl"), HAND, (*PLAYERS, "Leave", "Anna"), HAND),
    *(ANSWER, ANSWER, (*TABLE, "Tariff, rules", "1", "+1", "OK", "From now"), HAND),
    *((*MISTAKES, "Adjust", "Anna", "Erik", "OK"), (*MISTAKES, "Dealer", "Erik")),
    *[HAND] * 8,
    *(RAISE_TARIFF, (*TABLE, "Change game", "Skat")),
    *[HAND] * 8,
    *(VOID, END, ("#menu", "Undo", "Yes"), HAND, END),
    *(("Same table", "No date", "Carl"), HAND, ANSWER, ANSWER),
    *(("#menu", "End", "Put aside"), ("Continue", "1"), HAND),
]


@dataclass
class RecordedStep:
    """Holds a sequence of presses that changes the session, and the state around it."""

    flash_image: bytes
    state_before: SessionSnapshot | None
    state_after: SessionSnapshot | None = None
    key_ids: list[str] = field(default_factory=list)
    # The flash operations of the last press.
    flash_operation_count: int = 0
    # The presses that a power cut does not take back: the answers about a new table.
    saved_key_count: int = 0
    # The refreshes that the last press causes. A long correction shows a wait screen first.
    refresh_count: int = 1


class ScriptRecorder:
    """Runs a script on `device`, and collects its steps."""

    def __init__(self, device):
        self.steps = []
        self._device = device
        self._rng = random.Random(1)

    def run_script(self, script):
        for item in script:
            if item == ANSWER:
                self._record_step([ANSWER])
            elif item == HAND:
                event_number = self._read_event_number()
                while self._read_event_number() == event_number:
                    self._record_step([ANSWER])
            else:
                self._record_step(item)

    def _record_step(self, keys):
        device = self._device
        device.power_cut()
        flash_image = device.flash_path.read_bytes()
        device.power_on()
        step = RecordedStep(flash_image, read_snapshot(device))
        self.steps.append(step)
        event_number = self._read_event_number()
        for key in keys:
            self._press_key(key)
            while key == HAND and self._read_event_number() == event_number:
                is_editing = device.evaluate(f"{STATE}.is_menu_open")
                assert is_editing, "the random answers left the edited hand unchanged"
                self._press_key(ANSWER)
        step.state_after = read_snapshot(device)
        assert not device.crashes, device.crashes[0]
        assert step.state_after != step.state_before, device.text()

    def _press_key(self, key):
        """Press `key`, after pressing "More" if its label is on a later page."""
        device = self._device
        if key in (ANSWER, HAND):
            key = self._choose_random_label()
        for _ in range(MAX_PAGE_TURNS):
            if not key.startswith("#") and key not in device.labels():
                more_labels = (label for label in device.labels() if label.startswith("More"))
                self._press_key(device.get_key_id(next(more_labels, "More")))
        step = self.steps[-1]
        if device.evaluate(f"bool({STATE}.settings.new_table_answers)"):
            step.saved_key_count = len(step.key_ids)
        step.key_ids.append(device.get_key_id(key))
        initial_operation_count = _count_flash_operations(device)
        initial_refresh_count = len(device.panel.refreshes)
        device.press(step.key_ids[-1])
        step.flash_operation_count = _count_flash_operations(device) - initial_operation_count
        step.refresh_count = len(device.panel.refreshes) - initial_refresh_count

    def _choose_random_label(self):
        labels = [label for label in self._device.labels() if label]
        if "Pass" in labels and self._rng.random() < PASS_PROBABILITY:
            return "Pass"
        return self._rng.choice(labels)

    def _read_event_number(self):
        snapshot = read_snapshot(self._device)
        return snapshot and snapshot.event_number


def record_steps(directory, script):
    """Run `script` on a new device without power cuts, and return its `RecordedStep`s."""
    with Simulator(directory / "recording.bin", files=DEVICE_FILES, usb=False) as device:
        recorder = ScriptRecorder(device)
        recorder.run_script(script)
        return recorder.steps


def cut_power_at_each_operation(device, step, next_step, outcome_counts):
    """Cut the power before and during each flash operation of `step`.

    The cuts and their outcomes are added to the Counter `outcome_counts`.
    """
    for operation_number in range(1, step.flash_operation_count + 1):
        for is_torn in (False, True):
            try:
                _check_power_cut(device, step, next_step, operation_number, is_torn, outcome_counts)
            except Exception as error:
                error.add_note(f"keys {step.key_ids} after {step.state_before}")
                error.add_note(f"cut at operation {operation_number}, is_torn={is_torn}")
                raise


def _check_power_cut(device, step, next_step, operation_number, is_torn, outcome_counts):
    _restore_flash(device, step.flash_image)
    device.press(*step.key_ids[:-1])
    device.cut_power_at(operation_number, is_torn)
    was_result_shown = _press_until_cut(device, step)
    outcome_counts["cuts"] += 1
    rng = random.Random(f"{step.state_before} {operation_number}")
    outcome_counts["cuts during recovery"] += _power_on_with_second_cut(device, rng)

    snapshot = read_snapshot(device)
    if snapshot == step.state_after:
        outcome_counts["press kept"] += 1
    else:
        assert snapshot == step.state_before and not was_result_shown, snapshot
        outcome_counts["press lost"] += 1
        device.press(*step.key_ids[step.saved_key_count :])

    # The session must continue as it did without the cut.
    device.press(*next_step.key_ids)
    assert read_snapshot(device) == next_step.state_after
    assert not device.crashes, device.crashes[0]
    _assert_flash_consistent(device, read_image_files(step.flash_image))


def _count_flash_operations(device):
    counts = device.flash_counts()
    return counts.programs + counts.erases


def _restore_flash(device, flash_image):
    device.power_cut()
    with device.flash_path.open("r+b") as flash_file:
        flash_file.write(flash_image)
    device.power_on()


def _press_until_cut(device, step):
    """Press the last key of `step`. Return whether the panel showed the result before the cut."""
    panel = device.panel
    previous_picture = panel.picture
    final_refresh_count = len(panel.refreshes) + step.refresh_count
    try:
        device.press(step.key_ids[-1])
    except PowerLost:
        return panel.picture != previous_picture and len(panel.refreshes) >= final_refresh_count
    raise AssertionError(f"the power was not cut during the keys {step.key_ids}")


def _power_on_with_second_cut(device, rng):
    """Power on, with another cut if the recovery writes to flash. Return whether that happened."""
    operation_number = rng.choice([1, 2, 3, rng.randint(1, 12)])
    device.cut_power_at(operation_number, torn=rng.random() < 0.5)
    device.power_on()
    was_cut = not device.powered
    device.cut_power_at(0)  # cancels the cut
    device.power_on()
    return was_cut


def _assert_flash_consistent(device, earlier_files):
    """Assert that no earlier data has changed, and that the ledger matches the device's state."""
    files = device.files()
    for path, earlier_data in earlier_files.items():
        if path.endswith((".ledger", ".mpy", ".py", "config.json")):
            assert files[path].startswith(earlier_data), path
    if snapshot := read_snapshot(device):
        lines = read_ledger_bytes(device, snapshot.session_id).splitlines()
        hand_records = [line for line in lines if line.split(b" ")[2:3] == [b"hand"]]
        assert len(hand_records) == len(set(hand_records))
        assert_ledger_matches(device, snapshot)
