"""Tests of loading screens by name, and of unloading modules."""

import ast
import inspect
from annotationlib import Format

import pytest

from spadille.scoring.hand_draft import MODE_LIVE
from spadille.ui.module_loader import load_screen_builder
from spadille_host.firmware_build.minifier import load_symbol_map
from spadille_host.firmware_build.sources import read_firmware_sources


def find_calls_by_name():
    """Return the firmware's calls that name a screen builder, as AST nodes."""
    return [
        node
        for module_name, source in read_firmware_sources().items()
        if module_name != "spadille.ui.screen"  # it passes the names on
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith(("bind_lazy_handler", "load_screen_builder"))
    ]


def list_loaded_modules(device):
    return set(device.evaluate("list(sys.modules)"))


def get_installed_screen_name(base_name):
    return load_symbol_map().get_installed_module_name(f"spadille.ui.screens.{base_name}")


def test_every_builder_name_resolves_and_accepts_its_arguments():
    calls = find_calls_by_name()
    assert len(calls) > 25
    for call in calls:
        name_node, *argument_nodes = call.args
        build_screen = load_screen_builder(ast.literal_eval(name_node))
        assert inspect.isfunction(build_screen), ast.unparse(call)
        if ast.unparse(call.func) == "bind_lazy_handler":
            signature = inspect.signature(build_screen, annotation_format=Format.STRING)
            signature.bind("state", *argument_nodes)


def test_menu_prefetch_leaves_no_module_loaded(start_session):
    device = start_session(usb=False)
    play_modules = list_loaded_modules(device)
    device.press("#menu")
    assert list_loaded_modules(device) == play_modules | {get_installed_screen_name("main_menu")}
    device.press("Mistakes")
    assert get_installed_screen_name("corrections_menu") in list_loaded_modules(device)
    device.press("#menu")
    assert list_loaded_modules(device) == play_modules
    assert [kind for _, kind in device.panel.refreshes] == ["full"] + ["partial"] * 3


@pytest.mark.parametrize("game_name", ["skaervindsel-36", "skat"])
def test_menu_visit_keeps_modules_of_live_play(start_session, game_name):
    device = start_session(game_name, entry_mode=MODE_LIVE)
    device.press("#menu", "Table", "#menu")
    symbol_map = load_symbol_map()
    loaded_names = list_loaded_modules(device)
    for module_name in (
        "ui.app_state",
        "scoring.hand_draft",
        "scoring.live_play",
        "scoring.auction",
        "scoring.games." + game_name.replace("-", "_"),
    ):
        assert symbol_map.get_installed_module_name("spadille." + module_name) in loaded_names
