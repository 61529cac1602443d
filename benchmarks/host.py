"""Time the commands that need no device and no club: `python benchmarks/host.py [GROUP…]`.

The groups are scoring, configuration, one_report, many_reports and simulator.
"""

import json
import random
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import _paths  # noqa: F401
import inputs
from timing import SEED, benchmark_command

from spadille.scoring.draft_factory import start_draft
from spadille.scoring.game import Deal
from spadille_host.config.toml_normalizer import MAX_FILE_BYTES
from spadille_host.reports.formats import FILE_SUFFIXES
from spadille_host.sim.simulator import KEY_IDS, Simulator
from support.all_games import GAMES
from support.hand_entry import enter_random_hand

HAND_ARGUMENTS = ("contract=better", "declarer=0", "partner=2", "result=won", "matadors=3")
GAME_NAMES = ("skaervindsel", "quadrille", "skat", "esmakker", "lhombre", "schafkopf")


def generate_batch_lines(line_count):
    rng = random.Random(SEED)
    games = [game for game in GAMES if game.name in GAME_NAMES]
    for _ in range(line_count):
        game = rng.choice(games)
        _, draft = enter_random_hand(start_draft(Deal(game, game.resolve_rules(), {}, 0)), rng)
        yield json.dumps({"game": game.name, "facts": draft.get_hand()}) + "\n"


def benchmark_scoring(work_directory):
    benchmark_command("--help", "--help")
    benchmark_command("score", "score", "skaervindsel", *HAND_ARGUMENTS)
    batch_path = work_directory / "hands.jsonl"
    lines = list(generate_batch_lines(10_000))
    for hand_count in (10, 10_000, 100_000):
        batch_path.write_text("".join(lines[:hand_count]) * max(1, hand_count // len(lines)))
        label = f"score --batch, {hand_count:,} hands of six games"
        benchmark_command(label, "score", "--batch", batch_path)
    benchmark_command("games", "games")
    for game_name in GAME_NAMES:
        benchmark_command(f"games {game_name}", "games", game_name)
        benchmark_command(f"tariff {game_name}", "tariff", game_name)
        benchmark_command(f"tariff {game_name} --html", "tariff", game_name, "--html", "-")


def benchmark_configuration(work_directory):
    config_path = work_directory / "spadille.toml"
    benchmark_command("config init", "config", "init", config_path, "--yes")
    for size_label, original_path in inputs.create_config_files(work_directory).items():
        benchmark_command(f"config check, {size_label}", "config", "check", original_path)
        restore_config = partial(shutil.copy, original_path, config_path)
        add_arguments = ("config", "add", config_path, "ligeud")
        benchmark_command(f"config add, {size_label}", *add_arguments, prepare=restore_config)
        benchmark_command(f"games --config, {size_label}", "games", "--config", original_path)
    config_path.write_bytes(b"#" * (MAX_FILE_BYTES + 1))
    label = "config check, over the limit"
    benchmark_command(label, "config", "check", config_path, expected_status=1)


def benchmark_one_report(work_directory):
    drivers_by_label = {
        "64 live Esmakker hands": inputs.create_session(work_directory / "short", "esmakker", 64),
        "5,000 live Skat hands": inputs.create_session(work_directory / "long", "skat", 5000),
        "1,000 mixed events": inputs.create_mixed_session(work_directory / "mixed", 1000),
    }
    for label, driver in drivers_by_label.items():
        export_arguments = ("export", "--no-device", "--folder", driver.ledger_path.parent)
        for output_format in FILE_SUFFIXES:
            arguments = (*export_arguments, "-f", output_format, "-o", "-")
            benchmark_command(f"export, {label} as {output_format}", *arguments)


def benchmark_many_reports(work_directory):
    drivers = list(inputs.generate_ended_sessions(work_directory))
    directory = inputs.create_club_directory(work_directory / "club", drivers, 500)
    export_arguments = ("export", "--no-device", "--folder", directory)
    delete_reports = partial(shutil.rmtree, directory / "reports", ignore_errors=True)

    label = "export, a CSV for each of 500 evenings"
    benchmark_command(label, *export_arguments, prepare=delete_reports)
    benchmark_command("export, the same again", *export_arguments)
    last_arguments = (*export_arguments, "last", "-f", "html")
    benchmark_command("export last, of 500", *last_arguments, prepare=delete_reports)
    for output_format in FILE_SUFFIXES:
        arguments = (*export_arguments, "-f", output_format, "-o", "-")
        benchmark_command(f"export, 500 evenings in one {output_format}", *arguments)


def reset_flash(flash_path, device_files):
    flash_path.unlink(missing_ok=True)
    Simulator(flash_path, files=device_files).close()


def benchmark_simulator(work_directory):
    flash_path = work_directory / "flash"
    script_path = work_directory / "keys.txt"
    for hand_count in (1, 100):
        driver = inputs.create_session(work_directory / f"sim-{hand_count}", "skat", 0)
        prepare = partial(reset_flash, flash_path, driver.build_device_files())
        key_ids = [KEY_IDS[key] for hand in driver.play_random_hands(hand_count) for key in hand]
        script_path.write_text("\n".join(key_ids))
        arguments = ("sim", "--flash", flash_path, "--play", script_path)
        benchmark_command(f"sim --play, {len(key_ids):,} presses", *arguments, prepare=prepare)
    png_path = work_directory / "screen.png"
    benchmark_command("sim --png", "sim", "--flash", flash_path, "--png", png_path)


BENCHMARK_GROUPS = {
    "scoring": benchmark_scoring,
    "configuration": benchmark_configuration,
    "one_report": benchmark_one_report,
    "many_reports": benchmark_many_reports,
    "simulator": benchmark_simulator,
}

if __name__ == "__main__":
    for group_name in sys.argv[1:] or BENCHMARK_GROUPS:
        with tempfile.TemporaryDirectory() as directory_name:
            BENCHMARK_GROUPS[group_name](Path(directory_name))
