"""Every menu fits in the simulator's heap, which is calibrated to a Pico W's."""

import pytest

from spadille.scoring.hand_draft import MODE_AFTER_HAND
from spadille_host.i18n.game_index import list_game_names
from support.full_table import build_full_table_files, create_full_table
from support.menu_tour import MenuTour


@pytest.mark.parametrize("game_name", [*list_game_names(), "solo-whist"])
def test_every_menu_at_full_table_runs_without_memory_error(start_device, tmp_path, game_name):
    driver = create_full_table(tmp_path / "table", game_name, MODE_AFTER_HAND, 64, seed=1)
    device = start_device(build_full_table_files(driver), usb=False)
    MenuTour(device).visit_every_menu(seed=1)
    assert device.crash_log() == ""
