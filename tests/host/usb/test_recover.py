"""Tests of `spadille recover`, and of how the device and `spadille doctor` report a loss."""

import re

import pytest

from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.archive.ledger_directory import list_ledgers
from spadille_host.firmware_build.littlefs_image import read_image_files
from spadille_host.sim.flash_file import build_firmware_files
from support.cli import get_error_line, run_cli
from support.device_sessions import play_session
from support.flash_images import (
    FlashHistory,
    erase_blocks,
    find_blocks,
    list_hand_lines,
    split_events,
)

WARNING_TEXT = "Hands are missing!"


def install_firmware(history):
    for path, data in build_firmware_files().items():
        history.write_file(path, data)


@pytest.fixture
def start_from_image(start_device, tmp_path):
    def start(image, **options):
        (tmp_path / "flash.bin").write_bytes(image)
        return start_device(flash=tmp_path / "flash.bin", board="pico-w", **options)

    return start


@pytest.fixture
def run_recover_on_image(tmp_path):
    def run(image):
        (tmp_path / "image.bin").write_bytes(image)
        return run_cli("recover", "--image", tmp_path / "image.bin")

    return run


def roll_back_directory(history, driver):
    """Play `driver`, and flip a bit in the directory's commit of its last hand but two."""
    history.add_session(driver)
    data = history.ledgers[driver.session_id]
    size_bytes = len(b"".join(split_events(data)[:-2]))
    image = history.image
    offsets = [
        image.find(size_bytes.to_bytes(4, "little"), start, start + BLOCK_BYTES)
        for start in find_blocks(image, f"{driver.session_id}.ledger".encode())
    ]
    image[max(offsets)] ^= 1
    assert len(read_image_files(bytes(image))[f"/sessions/{driver.ledger_path.name}"]) < len(data)


def test_shortened_ledger_is_reported_before_any_write_and_recovered(
    start_from_image, tmp_path, ledger_directory
):
    history = FlashHistory()
    install_firmware(history)
    driver = play_session(tmp_path, 1, hand_count=21, is_ended=False)
    roll_back_directory(history, driver)
    device = start_from_image(history.image)
    device.press("#1", "#menu", "#back")
    assert WARNING_TEXT in device.text()

    result = run_cli("doctor", "--no-keys", "--port", device.port)
    assert result.exit_code == 1
    assert f"! Lost records     Session {driver.session_id} is shorter" in result.stdout
    result = run_cli("recover", "--port", device.port)
    assert f"Added session {driver.session_id}: 21 hands found." in result.stdout
    assert "Nothing is known to be missing." in result.stdout
    stored_path = ledger_directory / driver.ledger_path.name
    assert stored_path.read_bytes() == driver.ledger_path.read_bytes()
    assert WARNING_TEXT in device.text()
    assert device.flash_path.read_bytes() == history.image

    assert run_cli("restore", "--port", device.port, user_input="y\n").exit_code == 0
    assert "hand 22" in device.text()
    assert run_cli("doctor", "--no-keys", "--port", device.port).exit_code == 0


def test_dismissed_warning_resumes_play_and_does_not_return(start_from_image, tmp_path):
    history = FlashHistory()
    install_firmware(history)
    roll_back_directory(history, play_session(tmp_path, 1, hand_count=21, is_ended=False))
    device = start_from_image(history.image)
    device.press("Go on")
    device.power_cut()
    device.power_on()
    assert "hand 19" in device.text()


def test_missing_open_ledger_is_reported_before_any_write(start_from_image, tmp_path):
    history = FlashHistory()
    install_firmware(history)
    driver = play_session(tmp_path, 1, is_ended=False)
    history.add_session(driver)
    history.remove_session(driver.session_id)
    device = start_from_image(history.image)
    assert WARNING_TEXT in device.text()
    assert "its ledger is gone" in run_cli("doctor", "--no-keys", "--port", device.port).stdout
    assert device.flash_path.read_bytes() == history.image


def test_new_file_system_over_ledger_records_is_reported(start_from_image, tmp_path):
    history = FlashHistory()
    install_firmware(history)
    image = history.image
    history.format()
    install_firmware(history)
    data = play_session(tmp_path, 1).ledger_path.read_bytes()
    free_offset = find_blocks(image, b"\xff" * BLOCK_BYTES)[-1]
    image[free_offset : free_offset + len(data)] = data
    device = start_from_image(image)
    assert WARNING_TEXT in device.text()
    result = run_cli("doctor", "--no-keys", "--port", device.port)
    assert re.search("! Lost records +The file system is new", result.stdout)
    assert device.flash_path.read_bytes() == image


def test_corrupt_block_pointer_is_reported_and_recovered(
    start_from_image, tmp_path, ledger_directory
):
    history = FlashHistory()
    install_firmware(history)
    drivers = [play_session(tmp_path, seed, hand_count=60) for seed in range(2)]
    for driver in drivers:
        history.add_session(driver)
    data = drivers[0].ledger_path.read_bytes()
    assert len(data) // BLOCK_BYTES == 1  # a longer file has a second pointer to its first block
    for offset in find_blocks(history.image, data[BLOCK_BYTES : BLOCK_BYTES + 40]):
        history.image[offset + 1] ^= 0x40  # the pointer is now beyond the file system
    device = start_from_image(history.image, may_crash=True)
    result = run_cli("doctor", "--port", device.port)
    expected_pattern = "! File system +damaged.*\n +Run `spadille recover`"
    assert re.search(expected_pattern, result.stdout), result.stdout
    assert run_cli("recover", "--port", device.port).exit_code == 0
    recovered_data = b"".join(
        ledger.read_bytes()
        for ledger in list_ledgers(ledger_directory)
        if ledger.stem == drivers[0].session_id
    )
    assert list_hand_lines(recovered_data) == list_hand_lines(data)


def test_pruned_sessions_are_not_reported_as_lost(start_from_image, tmp_path):
    history = FlashHistory()
    install_firmware(history)
    history.add_session(play_session(tmp_path, 1))
    history.write_file("/settings.json", b'{"open": null, "language": "en"}')
    device = start_from_image(history.image)
    assert "Removed 1 session" in run_cli("prune", "--port", device.port).stdout
    assert WARNING_TEXT not in device.text()
    result = run_cli("doctor", "--no-keys", "--port", device.port)
    assert result.exit_code == 0, result.output
    assert "already had 1 session" in run_cli("recover", "--port", device.port).stdout


def test_recover_reads_device_that_micropython_has_reformatted(
    start_from_image, tmp_path, ledger_directory
):
    history = FlashHistory()
    install_firmware(history)
    for seed in range(3):
        history.add_session(play_session(tmp_path, seed, hand_count=70))
    erase_blocks(history.image, [0, BLOCK_BYTES])
    device = start_from_image(history.image)
    assert device.files() == {}
    assert "Found 3 sessions" in run_cli("recover", "--port", device.port).stdout
    stored_ledgers = {path.stem: path.read_bytes() for path in ledger_directory.glob("*.ledger")}
    assert stored_ledgers == history.ledgers


def test_recover_extends_older_export(run_recover_on_image, tmp_path, ledger_directory):
    driver = play_session(tmp_path, 1, is_ended=False)
    ledger_directory.mkdir()
    stored_path = driver.ledger_path.copy_into(ledger_directory)
    driver.play_random_hands(4)
    history = FlashHistory()
    history.add_session(driver)
    assert f"Extended session {driver.session_id}" in run_recover_on_image(history.image).stdout
    assert stored_path.read_bytes() == driver.ledger_path.read_bytes()


@pytest.mark.parametrize(
    ("erased_range", "expected_pattern"),
    [
        (slice(0, 20), "is missing: its beginning has been overwritten(?s:.*)kept in .*unassigned"),
        (slice(BLOCK_BYTES, BLOCK_BYTES + 20), r"lacks events \d+ to \d+"),
        (slice(-60, None), "lacks what followed event 200"),
    ],
)
def test_recover_says_what_is_missing(
    run_recover_on_image, tmp_path, erased_range, expected_pattern
):
    driver = play_session(tmp_path, 1, hand_count=200)
    history = FlashHistory()
    history.add_session(driver)
    erased_content = history.ledgers[driver.session_id][erased_range]
    erase_blocks(history.image, find_blocks(history.image, erased_content))
    assert re.search(expected_pattern, run_recover_on_image(history.image).stdout)


@pytest.mark.parametrize(
    ("make_image", "expected_text"),
    [
        (lambda: b"", "no trace of a session"),
        (lambda: b"\xff" * 100_000, "no trace of a session"),
        (lambda: b"UF2\n" + bytes(508), "is a UF2 file"),
        (lambda: bytes(4 * 1024 * 1024 + 1), "larger than 4 MB"),
    ],
)
def test_recover_refuses_unusable_image(
    run_recover_on_image, ledger_directory, make_image, expected_text
):
    assert expected_text in get_error_line(run_recover_on_image(make_image()))
    assert not ledger_directory.exists()
