"""Tours of every menu on the emulated Pico, for `chip.py`.

The emulated chip's screen cannot be read as text. A simulator with the same files therefore finds
each key by its label, and the chip gets the same press and must show the same picture.
"""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from _chip_scenarios import (
    HANDS_PER_EVENING,
    READING_PAUSE_MS,
    measure_press,
    start_pico,
)

from spadille.scoring.hand_draft import MODE_AFTER_HAND
from spadille_host.sim.simulator import KEY_IDS, Simulator
from support.full_table import build_full_table_files, create_full_table
from support.menu_tour import NEW_TARIFF_ROUTE, MenuTour

HEADER_BYTES = 1000  # the header shows the battery voltage, which the two models round differently
SIMULATOR_HEAP_KB = 1000  # only the chip's heap is under test


class MirroredTour(MenuTour):
    """A tour whose every press is also made, and timed, on the emulated chip."""

    def __init__(self, simulator, pico, result):
        super().__init__(simulator)
        self.pico = pico
        self.result = result

    def press_key(self, key_id):
        """Press `key_id` on both devices, and record the chip's times."""
        labels = dict(zip(KEY_IDS, self.simulator.labels(), strict=False))
        title = self.simulator.text().partition("\n")[0]
        previous_picture = self.simulator.panel.picture
        super().press_key(key_id)
        expected_picture = self.simulator.panel.picture
        self.pico.run_for(READING_PAUSE_MS)
        if expected_picture == previous_picture:  # a blank key, or one that changes nothing
            self.pico.tap_key(KEY_IDS.index(key_id))
            return
        pressed_ms = self.pico.chip.now_ms
        description = f"[{labels.get(key_id) or key_id}] on {title!r}"
        press = measure_press(self.pico, KEY_IDS.index(key_id), description)
        while self.pico.panel.picture[HEADER_BYTES:] != expected_picture[HEADER_BYTES:]:
            press = press._replace(completion_ms=self.pico.wait_for_refresh(pressed_ms).refresh_ms)
        self.result.other_presses.append(press)


@contextmanager
def start_mirrored_tour(image_path, game_name, hand_count, seed):
    with tempfile.TemporaryDirectory() as temporary_name:
        directory = Path(temporary_name)
        driver = create_full_table(
            directory / "table", game_name, MODE_AFTER_HAND, hand_count, seed
        )
        files = build_full_table_files(driver)
        pico, result = start_pico(image_path, files)
        options = {"files": files, "usb": False, "heap_kb": SIMULATOR_HEAP_KB}
        with Simulator(directory / "flash", **options) as simulator:
            yield MirroredTour(simulator, pico, result)
    pico.run_for(READING_PAUSE_MS)
    assert not pico.read_crash_log(), pico.read_crash_log()
    result.min_free_heap_bytes = pico.heap.min_free_bytes


def measure_menus(image_path, game_name, hand_count, seed):
    with start_mirrored_tour(image_path, game_name, hand_count, seed) as tour:
        tour.visit_every_menu(seed)
    return tour.result


def measure_new_tariff(image_path, game_name, seed):
    """Change the first tariff entry for all of an evening's hands."""
    with start_mirrored_tour(image_path, game_name, HANDS_PER_EVENING, seed) as tour:
        tour.follow_route(NEW_TARIFF_ROUTE)
    # The preview scores every hand again, and the confirmation stores the result.
    tour.result.new_tariff_ms = sum(
        max(press.latency_ms, press.completion_ms) for press in tour.result.other_presses[-2:]
    )
    return tour.result
