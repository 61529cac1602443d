"""Write the product's observable behavior to a directory: `behavior_snapshot.py DIRECTORY`.

Run it before and after a change that must not alter behavior, and compare with `diff -r`. It plays
seeded random presses in every game and records each screen, ledger and report. It uses only
documented names, so it runs against any release.
"""

import json
import random
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from spadille_host.sim import Simulator

GAMES = (
    *("skaervindsel", "skaervindsel-36", "german-solo", "alliance", "quadrille"),
    *("auction-quadrille", "lhombre", "esmakker", "schafkopf", "skat"),
)
LANGUAGES = ("en", "da", "de")
ENTRY_MODES = (0, 6, 1, 0, 4, 2, 0)
MEMBERS = ("Margrethe", "Karl-Heinz", "Marie-Louise", "Søren Ærø", "Wilhelmine", "Łukasz Weiß")
RUNS_PER_GAME = 3
PRESSES_PER_RUN = 700
PRESSES_PER_PHASE = 100
POWER_CUT_PROBABILITY = 0.005
# Session ids are random, so the simulated device gets a seeded source of them.
SEEDED_BOOT_SCRIPT = """
import os
def get_seeded_bytes(length):
    ledger_names = os.listdir("/sessions") if "sessions" in os.listdir("/") else []
    return bytes([{seed}, len(ledger_names)] + [7] * (length - 2))
os.urandom = get_seeded_bytes
"""


def build_device_files(seed, game):
    config = {
        "language": LANGUAGES[seed % len(LANGUAGES)],
        "entry": ENTRY_MODES[seed % len(ENTRY_MODES)],
        "games": [game, *(other for other in GAMES if other != game)],
        "club": MEMBERS,
    }
    if seed % 2:
        config["money"] = {"worth": 2500, "pay": "each", "currency": "kr"}
    boot_script = SEEDED_BOOT_SCRIPT.format(seed=seed)
    return {"/config.json": json.dumps(config).encode(), "/boot.py": boot_script.encode()}


def choose_key(rng, labels, press_index):
    """Return a random key id. Phases of play alternate with phases that favor the menus."""
    is_menu_phase = press_index // PRESSES_PER_PHASE % 2 == 1
    random_value = rng.random()
    if random_value < (0.1 if is_menu_phase else 0.005):
        return "#menu"
    if random_value > 0.96:
        return "#back"
    return rng.choice([f"#{index + 1}" for index, label in enumerate(labels) if label])


def record_run(flash_path, seed, game):
    """Play one run, and return its transcript and the device's files."""
    rng = random.Random(seed)
    transcript = []
    with Simulator(flash_path, files=build_device_files(seed, game), heap_kb=1000) as device:
        for press_index in range(PRESSES_PER_RUN):
            key = choose_key(rng, device.labels(), press_index)
            device.press(key)
            if rng.random() < POWER_CUT_PROBABILITY:
                device.power_cut()
                device.power_on()
                key += ", power cut"
            picture_crc = zlib.crc32(device.panel.picture)
            transcript.append(f"--- {key}\n{device.text()}\npicture {picture_crc:08x}\n")
        return "".join(transcript + device.crashes), device.files()


def normalize_ledger(ledger):
    """Return `ledger` without checksums and with sorted JSON keys, whose order is unspecified."""
    rows = []
    for line in ledger.decode().split("\n"):
        if line:
            _, event_number, kind, content = line.split(" ", 3)
            if content.startswith("{"):
                content = json.dumps(json.loads(content), sort_keys=True)
            rows.append(f"{event_number} {kind} {content}\n")
    return "".join(rows)


def list_commands(ledger_directory):
    """Return the arguments of each host command to record, by output file name."""
    directory_option = ["--folder", str(ledger_directory)]
    commands = {"games.txt": ["games"], "evenings.txt": ["season", *directory_option, "evenings"]}
    for language in LANGUAGES:
        options = ["--language", language, *directory_option]
        for output_format in ("csv", "json", "html"):
            output_options = [*options, "--format", output_format, "--output", "-"]
            commands[f"export.{language}.{output_format}"] = ["export", "--no-device"]
            commands[f"export.{language}.{output_format}"] += output_options
            commands[f"season.{language}.{output_format}"] = ["season", *output_options]
    for game in GAMES:
        commands[f"tariff.{game}.txt"] = ["tariff", game]
    return commands


def main(output_directory):
    output_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary_name:
        ledger_directory = Path(temporary_name)
        for seed, game in enumerate(GAMES * RUNS_PER_GAME):
            transcript, files = record_run(ledger_directory / f"{seed}.flash", seed, game)
            (output_directory / f"screens.{seed}.txt").write_text(transcript)
            settings = json.loads(files["/settings.json"])
            settings_text = json.dumps(settings, sort_keys=True, indent=1)
            (output_directory / f"settings.{seed}.json").write_text(settings_text)
            for device_path, content in files.items():
                if device_path.endswith(".ledger"):
                    file_name = Path(device_path).name
                    (ledger_directory / file_name).write_bytes(content)
                    (output_directory / file_name).write_text(normalize_ledger(content))
        for file_name, arguments in list_commands(ledger_directory).items():
            command = [sys.executable, "-m", "spadille_host", *arguments]
            result = subprocess.run(command, capture_output=True, check=True)
            (output_directory / file_name).write_bytes(result.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
