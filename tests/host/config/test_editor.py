"""Tests of creating and editing a configuration file."""

import random
import re

import pytest

from spadille_host.config import load_config
from spadille_host.config.editor import update_config_file
from spadille_host.config.examples import EXAMPLE_PATHS
from spadille_host.errors import UserError
from spadille_host.usb.config_sync import save_pulled_config
from support.all_games import EVERY_FEATURE_PATH
from support.cli import run_cli

UNUSUAL_NAMES = ["=1+1", "<b>Bo</b>", "O'Neil\"; x", "../x", "Søren Ærø", "a\\b", "«Bo»"]
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def read_comments(config_path):
    return re.findall("#.*", config_path.read_text(encoding="utf-8"))


def test_update_preserves_comments_byte_order_mark_and_crlf(config_path):
    config_path.write_bytes(BYTE_ORDER_MARK + config_path.read_bytes().replace(b"\n", b"\r\n"))
    original_comments = read_comments(config_path)
    changes = {
        "club": ["Anna", "O'Neil", *UNUSUAL_NAMES],
        "money": {"worth": "0,5", "cap": None},
        "options": {"skaervindsel": {"game": "4", "jan": 3}, "vores": {"makker_price": 2}},
    }

    update_config_file(config_path, changes)

    config = load_config(config_path)
    assert config.members == changes["club"]
    assert config.money_options == {"currency": "kr", "worth": 5000, "coin": 5000}
    assert config.get_game_options("skaervindsel") == {"game": 4, "solo_doubled": True, "jan": 3}
    assert config.resolve_rules("vores")["makker_price"] == 2
    assert read_comments(config_path) == original_comments
    saved_data = config_path.read_bytes()
    assert saved_data.startswith(BYTE_ORDER_MARK)
    assert saved_data.count(b"\n") == saved_data.count(b"\r\n")


@pytest.mark.parametrize(
    "toml_text",
    [
        "",
        "options.skaervindsel.jan = 2",
        "options = { skaervindsel = { jan = 2 } }",
        "[OPTIONS.Skærvindsel]\nGAME = 9",
        "[options.skaervindsel]\njan = 2\n[money]\nworth = 1\n[options.skaervindsel-36]\njan = 2",
    ],
)
def test_update_supports_each_toml_layout(config_path, toml_text):
    config_path.write_text(toml_text, encoding="utf-8")
    update_config_file(config_path, {"club": ["Bo"], "options": {"skaervindsel": {"game": 5}}})
    config = load_config(config_path)
    assert config.members == ["Bo"]
    assert config.resolve_rules("skaervindsel")["game"] == 5


def test_update_with_invalid_change_leaves_file_unchanged(config_path):
    original_data = config_path.read_bytes()
    with pytest.raises(UserError, match="^anna is on the list twice"):
        update_config_file(config_path, {"club": ["Anna", "anna"]})
    assert config_path.read_bytes() == original_data


def test_update_reorders_list_arbitrarily(config_path):
    rng = random.Random(1)
    for _ in range(30):
        names = rng.sample(UNUSUAL_NAMES, rng.randrange(len(UNUSUAL_NAMES)))
        assert update_config_file(config_path, {"club": names}).members == names


def test_init_overwrites_only_with_confirmation(config_path):
    original_data = config_path.read_bytes()
    assert run_cli("config", "init", config_path).exit_code == 1
    assert config_path.read_bytes() == original_data

    assert run_cli("config", "init", config_path, "--yes", "--language", "de").exit_code == 0
    check_output = run_cli("config", "check", config_path).stdout
    assert check_output == f"{config_path} is in order.\n  language: de\n"


@pytest.mark.parametrize("example_name", EXAMPLE_PATHS)
def test_add_offers_example_and_rejects_duplicate(config_path, example_name):
    assert run_cli("config", "add", config_path, example_name).exit_code == 0
    assert load_config(config_path).get_offered_games() == ["skaervindsel", "vores", example_name]
    assert "already" in run_cli("config", "add", config_path, example_name).stderr


@pytest.mark.parametrize(
    "source_path", [EVERY_FEATURE_PATH, *EXAMPLE_PATHS.values()], ids=lambda path: path.stem
)
def test_custom_game_round_trips_through_new_file(tmp_path, source_path):
    config = load_config(source_path)
    save_pulled_config(config, tmp_path / "new.toml", lambda change_lines: False)
    assert load_config(tmp_path / "new.toml").custom_games == config.custom_games


def test_update_rejects_payment_after_each_hand_in_fractions_of_a_coin(config_path):
    original_data = config_path.read_bytes()  # a counter is worth 0.25, and the coin is 0.50
    with pytest.raises(UserError, match="whole number of coins"):
        update_config_file(config_path, {"money": {"pay": "each"}})
    assert config_path.read_bytes() == original_data
