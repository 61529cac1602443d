"""The hardest session for the device: six long names, coins, Danish and a large configuration."""

from dataclasses import replace

from spadille_host.config import Config
from spadille_host.config.loader import include_example
from support.evenings import SessionDriver
from support.screens import LONG_NAMES

LANGUAGE = "da"


def load_game(game_name):
    return include_example(Config(), game_name).load_game(game_name)


def create_full_table(directory, game_name, entry_mode, hand_count, seed):
    """Return a session of six long names that pays in coins, with `hand_count` hands played."""
    money = {"currency": "kr", "worth": 2500, "pay": "each"}
    driver = SessionDriver(directory, load_game(game_name), LONG_NAMES, entry_mode, seed, **money)
    driver.play_random_hands(hand_count)
    return driver


def build_full_table_files(driver):
    """Return the device's files for `driver`, with a configuration close to the limit of 8 KB."""
    members = [f"{LONG_NAMES[number % 6]} {number}" for number in range(100)]
    definition = load_game("solo-whist").definition
    custom_games = {f"whist-{number}": definition for number in range(7)}
    config = replace(Config(), language=LANGUAGE, members=members, custom_games=custom_games)
    return driver.build_device_files() | {"/config.json": config.encode_for_device()}
