"""Measure the firmware on the emulated RP2040, and exit non-zero if it misses a target.

docs/chip-benchmark.md gives the method.
"""

import math
import os
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import _paths  # noqa: F401
import click
from _chip_menus import measure_menus, measure_new_tariff
from _chip_scenarios import measure_play

from spadille.scoring.hand_draft import MODE_AFTER_HAND, MODE_LIVE
from spadille_host.config.examples import EXAMPLE_PATHS
from spadille_host.firmware_build.bundle import build_device_files
from spadille_host.i18n.game_index import list_game_names

SCENARIO_NAMES = ("play", "menus", "tariff")


def list_play_latencies(runs):
    return sorted(press.latency_ms for run in runs for press in run.play_presses)


def list_all_presses(run):
    return run.play_presses + run.other_presses


def get_play_median(runs):
    return statistics.median(list_play_latencies(runs) or [math.nan])


def get_play_percentile_95(runs):
    latencies = list_play_latencies(runs) or [math.nan]
    return latencies[math.ceil(0.95 * len(latencies)) - 1]


def get_slowest_press(runs):
    return max(press.latency_ms for run in runs for press in list_all_presses(run))


def get_new_tariff_time(runs):
    return max((run.new_tariff_ms for run in runs if run.new_tariff_ms), default=math.nan)


def get_power_up_time(runs):
    return max(run.power_up_ms for run in runs)


def get_min_free_heap(runs):
    return min(run.min_free_heap_bytes for run in runs) / 1024


def get_asleep_percentage(runs):
    awake_fractions = [run.awake_fraction for run in runs if run.awake_fraction]
    return 100 - 100 * max(awake_fractions, default=math.nan)


class Target(NamedTuple):
    heading: str
    description: str
    get_value: Callable
    limit: int
    unit: str

    def is_missed(self, value):
        """Times have upper limits, and the rest lower limits. NaN means not measured."""
        return value > self.limit if self.unit == "ms" else value < self.limit


TARGETS = (
    Target("median", "Press to refresh command in play, median", get_play_median, 25, "ms"),
    Target("p95", "The same, 95th percentile", get_play_percentile_95, 60, "ms"),
    Target("slowest", "The slowest press anywhere", get_slowest_press, 260, "ms"),
    Target("tariff", "A new tariff for all of 64 hands", get_new_tariff_time, 1500, "ms"),
    Target("power-up", "Power-up to refresh command", get_power_up_time, 1000, "ms"),
    Target("heap", "Heap free at the worst moment", get_min_free_heap, 24, "KB"),
    Target("asleep", "Asleep, in four hours of 64 hands", get_asleep_percentage, 98, "%"),
)


def create_runs(image_path, game_names, scenario_names, ledger_hands, played_hands, seed):
    """Return a function that performs each run, by the run's name."""
    runs = {}
    for game in game_names:
        if "play" in scenario_names:
            for label, mode in (("after the hand", MODE_AFTER_HAND), ("live", MODE_LIVE)):
                runs[f"{game}, {label}"] = partial(
                    measure_play, image_path, game, mode, ledger_hands, played_hands, seed
                )
        if "menus" in scenario_names:
            runs[f"{game}, menus"] = partial(measure_menus, image_path, game, ledger_hands, seed)
        if "tariff" in scenario_names:
            runs[f"{game}, new tariff"] = partial(measure_new_tariff, image_path, game, seed)
    return runs


def print_slowest_presses(results_by_name, press_count):
    presses = [
        (press.latency_ms, f"{name}: {press.description}")
        for name, result in results_by_name.items()
        for press in list_all_presses(result)
    ]
    click.echo(f"\nThe slowest of {len(presses)} presses:")
    for latency_ms, description in sorted(presses, reverse=True)[:press_count]:
        click.echo(f"{latency_ms:8.0f} ms  {description}")


def report_targets(results):
    """Print each figure beside its target, and return the number of misses."""
    click.echo(f"\n{len(list_play_latencies(results))} presses in play")
    miss_count = 0
    for target in TARGETS:
        value = target.get_value(results)
        miss_count += target.is_missed(value)
        verdict = "  MISSED" if target.is_missed(value) else ""
        row = f"{target.description:42}{value:8.1f} {target.unit:3} target {target.limit:4}"
        click.echo(row.replace("nan", "  -") + verdict)
    return miss_count


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--image",
    "image_path",
    envvar="PICO_UF2",
    required=True,
    type=click.Path(exists=True, dir_okay=False),
    show_envvar=True,
    help="MicroPython for RPI_PICO.",
)
@click.option(
    "--game",
    "game_names",
    multiple=True,
    type=click.Choice([*list_game_names(), *EXAMPLE_PATHS]),
    default=list_game_names(),
    show_default="the built-in games",
    help="May be repeated.",
)
@click.option(
    "--scenario",
    "scenario_names",
    multiple=True,
    type=click.Choice(SCENARIO_NAMES),
    default=SCENARIO_NAMES,
    help="May be repeated.",
)
@click.option("--ledger-hands", default=1000, help="Hands already played at power-up.")
@click.option("--hands", "played_hands", default=6, help="Hands to play; 64 is an evening.")
@click.option("--slowest", "slowest_count", default=5, help="Slowest presses to list.")
@click.option("--seed", default=1)
@click.option("--jobs", "job_count", default=os.process_cpu_count(), help="Runs at a time.")
def main(image_path, slowest_count, job_count, **run_options):
    build_device_files("armv6m")  # fills the build cache once, before the runs start
    runs = create_runs(image_path, **run_options)
    click.echo(" " * 34 + "".join(f"{target.heading:>9}" for target in TARGETS))
    results_by_name = {}
    with ProcessPoolExecutor(job_count) as executor:
        futures = {name: executor.submit(run) for name, run in runs.items()}
        for name, future in futures.items():
            result = results_by_name[name] = future.result()
            figures = "".join(f"{target.get_value([result]):9.1f}" for target in TARGETS)
            click.echo(f"{name:34}{figures.replace('nan', '  -')}")
    print_slowest_presses(results_by_name, slowest_count)
    sys.exit(1 if report_targets(list(results_by_name.values())) else 0)


if __name__ == "__main__":
    main()
