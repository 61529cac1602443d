"""`spadille export`, on a ledger directory and through the real mpremote."""

import shutil
from pathlib import Path

import pytest

from spadille.session import table_events
from spadille_host.reports import report_store
from spadille_host.usb import ports
from support.cable import choose_cut_points, run_until_cut
from support.cli import get_error_line, run_cli
from support.evenings import SessionDriver
from support.sample_sessions import (
    SPECIAL_NAMES,
    create_two_hand_session,
    parse_csv,
    play_won_better,
)


@pytest.fixture(autouse=True)
def ledger_directory(tmp_path, monkeypatch):
    """The directory in which `SessionDriver(tmp_path)` writes. Any real Pico is hidden."""
    monkeypatch.setattr(ports.list_ports, "comports", list)
    monkeypatch.delenv("SPADILLE_PORT", raising=False)
    monkeypatch.setenv("SPADILLE_LANGUAGE", "en")
    monkeypatch.setenv("SPADILLE_FOLDER", str(tmp_path / "sessions"))
    return tmp_path / "sessions"


def run_export(*arguments):
    """Run `spadille export`, and return the report paths that it prints."""
    result = run_cli("export", *arguments)
    assert result.exit_code == 0, result.output
    return [Path(line) for line in result.stdout.splitlines()]


def count_report_rows(ledger_directory):
    reports = (ledger_directory / "reports").glob("*.csv")
    return sorted(len(parse_csv(path.read_bytes())) for path in reports)


def test_export_without_device_or_ledgers_prints_one_error_line():
    assert "--no-device" in get_error_line(run_cli("export"))
    assert "holds no ledgers" in get_error_line(run_cli("export", "--no-device"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["evening.csv"], "--output"),
        (["1999"], "No evening"),
        (["-o", "x.pdf"], "End x.pdf with"),
        (["-o", "x.csv", "-f", "html"], "no name for html"),
        (["-o", "-", "-f", "csv", "-f", "html"], "one --format"),
    ],
)
def test_export_with_bad_arguments_reports_cause(tmp_path, arguments, cause):
    create_two_hand_session(tmp_path)
    assert cause in get_error_line(run_cli("export", "--no-device", *arguments))


def test_export_rewrites_report_only_when_ledger_changes(tmp_path, ledger_directory):
    driver = create_two_hand_session(tmp_path, player_names=SPECIAL_NAMES[:4], date=None)
    (report_path,) = run_export("--no-device")
    expected_name = f"Undated_Skærvindsel_1-1-b-Bo-b-O-Neil-x-x_{driver.session_id}.csv"
    assert report_path == ledger_directory / "reports" / expected_name
    assert run_export("--no-device") == []
    play_won_better(driver)
    driver.save_session(table_events.rename_player(driver.session, 0, "Anna"))
    run_export("--no-device")
    assert count_report_rows(ledger_directory) == [3]


@pytest.mark.parametrize("scenario", ["edited", "excel", "libreoffice", "locked", "corrupt-index"])
def test_export_with_report_in_use_writes_numbered_copy(
    tmp_path, ledger_directory, monkeypatch, scenario
):
    driver = create_two_hand_session(tmp_path)
    (path,) = run_export("--no-device")
    real_write = report_store.write_atomically

    def write_unless_locked(target_path, data):
        if target_path == path:
            raise PermissionError
        real_write(target_path, data)

    if scenario == "edited":
        path.write_bytes(path.read_bytes() + b"my own note\n")
    elif scenario == "locked":
        monkeypatch.setattr(report_store, "write_atomically", write_unless_locked)
    elif scenario == "corrupt-index":
        (ledger_directory / report_store.INDEX_FILE_NAME).write_text("[")
    else:
        path.with_name(f"~${path.name}" if scenario == "excel" else f".~lock.{path.name}#").touch()
    original_data = path.read_bytes()
    play_won_better(driver)
    (numbered_path,) = run_export("--no-device")
    assert path.read_bytes() == original_data
    assert numbered_path.stem == f"{path.stem} (2)"
    assert len(parse_csv(numbered_path.read_bytes())) == 3


def test_export_to_one_file_contains_selected_sessions(tmp_path):
    driver = create_two_hand_session(tmp_path, date="2027-02-01")
    create_two_hand_session(tmp_path, seed=2, date="2026-12-01")
    shutil.copy(driver.ledger_path, driver.ledger_path.with_name("a copy.ledger"))
    target_path = tmp_path / "all.csv"
    for selectors, year_digits in [
        ([], "6677"),
        (["last"], "77"),
        (["2026"], "66"),
        ([driver.session_id], "77"),
    ]:
        assert run_export("--no-device", *selectors, "-o", target_path) == [target_path]
        assert "".join(row["Date"][3] for row in parse_csv(target_path.read_bytes())) == year_digits
    result = run_cli("export", "--no-device", "last", "--language", "da", "-o", "-")
    assert parse_csv(result.stdout_bytes, ";")[-1]["Bodil i alt"] == "-19"


def test_export_with_foreign_files_still_writes_reports(tmp_path, ledger_directory):
    create_two_hand_session(tmp_path)
    (ledger_directory / "000000000000.ledger").touch()
    (ledger_directory / "notes.txt").write_text("hello")
    (ledger_directory / "accounts.ledger").write_bytes(bytes(range(256)))
    result = run_cli("export", "--no-device")
    notice_line, error_line = result.stderr.splitlines()
    assert result.exit_code == 1
    assert "000000000000.ledger is empty" in notice_line
    assert "accounts.ledger is not a Spadille ledger" in error_line
    assert count_report_rows(ledger_directory) == [2]


def test_export_from_two_devices_repeatedly_counts_each_hand_once(
    tmp_path, ledger_directory, start_device
):
    driver = create_two_hand_session(tmp_path / "one")
    second_driver = SessionDriver(tmp_path / "other", seed=2)
    second_driver.play_random_hands(64)
    device = start_device(driver.build_device_files())
    second_device = start_device(second_driver.build_device_files())
    for source_device in (device, second_device, device):
        run_export("--port", source_device.port)
    assert count_report_rows(ledger_directory) == [2, 64]
    device.settle()
    device.press("Anna", "Carl", "Better", "Won", "3")
    (path,) = run_export("--port", device.port)
    assert parse_csv(path.read_bytes())[-1]["Bodil total"] == "-26"
    assert count_report_rows(ledger_directory) == [3, 64]


def test_export_after_disconnect_loses_no_data(tmp_path, start_device):
    create_two_hand_session(tmp_path / "device")
    driver = SessionDriver(tmp_path / "device", seed=2)
    driver.play_random_hands(64)
    files = driver.build_device_files()
    for index, byte_count in enumerate(choose_cut_points(start_device(files), "export")):
        device = start_device(files)
        ledger_directory = tmp_path / f"cut-{index}"
        run_until_cut(device, byte_count, "export", "--folder", ledger_directory)
        run_export("--folder", ledger_directory, "--port", device.port)
        assert count_report_rows(ledger_directory) == [2, 64]
        expected_data = driver.ledger_path.read_bytes()
        assert (ledger_directory / driver.ledger_path.name).read_bytes() == expected_data
        assert device.files()[f"/sessions/{driver.ledger_path.name}"] == expected_data
        device.close()
