"""The checks behind `spadille doctor`."""

from collections.abc import Iterator
from typing import NamedTuple

from spadille import VERSION
from spadille.board.board_specs import KEY_PINS
from spadille.ledger.record_codec import decode_record
from spadille.session.rebuild import rebuild_state
from spadille.storage.device_paths import CRASH_LOG_PATH
from spadille_host.firmware_build import bundle
from spadille_host.firmware_build.minifier import load_symbol_map
from spadille_host.recovery.scan import FlashScan, scan_image
from spadille_host.usb.device_client import DeviceClient, ProgressCallback
from spadille_host.usb.fetch import SessionListing, list_sessions, read_sessions
from spadille_host.usb.loss_detection import describe_losses
from spadille_host.usb.raw_flash import read_flash_image
from spadille_host.usb.transport import DeviceError

FIRMWARE_TOPIC = "Spadille"
FILE_SYSTEM_TOPIC = "File system"
KEY_TIMEOUT_SECONDS = 20

_RECOVERY_ADVICE = "Run `spadille recover` before anything else writes to the device."
# Each press restarts the key timeout. The host waits long enough for ten presses of every key.
_MAX_KEY_TEST_SECONDS = KEY_TIMEOUT_SECONDS * 10 * len(KEY_PINS)


class Finding(NamedTuple):
    """One item of the report. `text` may have several lines."""

    topic: str
    text: str
    is_fault: bool = False


class _SelfTestResult(NamedTuple):
    firmware_version: str
    battery_state: str  # "usb", "good", "low" or "empty"
    battery_millivolts: int
    held_keys: list[str]
    is_panel_responding: bool
    pressed_keys: list[str]


def check_device(
    device: DeviceClient, on_progress: ProgressCallback | None = None
) -> Iterator[Finding]:
    """Yield the findings that need no interaction."""
    yield Finding("Board", f"{device.machine_name}, on {device.port}")
    yield Finding("MicroPython", device.format_micropython_version())
    scan = scan_image(read_flash_image(device, on_progress))
    try:
        # Measure before the self-test opens the bundle: littlefs may count an open file twice.
        flash_finding = _check_free_flash(device)
        yield from _check_firmware(device)
        yield flash_finding
        listing = list_sessions(device)
        ledgers = dict(read_sessions(device, listing.sizes_by_id, on_progress=None))
        yield from _check_sessions(listing, ledgers)
        yield _check_losses(device, scan, ledgers)
        yield _check_crash_log(device)
    except DeviceError as error:
        text = f"damaged (error {error.cause}).\n{_RECOVERY_ADVICE}"
        yield Finding(FILE_SYSTEM_TOPIC, text, is_fault=True)


def check_panel_and_keys(device: DeviceClient) -> Iterator[Finding]:
    """Show a test pattern and wait for every key, at most `KEY_TIMEOUT_SECONDS` per press."""
    result = _run_self_test(device, is_interactive=True)
    if not result.is_panel_responding:
        advice = "does not answer. Check that it is seated, and is a V2."
        yield Finding("Panel", advice, is_fault=True)
        return
    yield Finding("Panel", "answers")
    if missing_keys := [name for name, _ in KEY_PINS if name not in result.pressed_keys]:
        advice = f"no press came from {', '.join(missing_keys)}. Check the wiring."
        yield Finding("Keys", advice, is_fault=True)
    else:
        yield Finding("Keys", "all seven work")


def _run_self_test(device: DeviceClient, *, is_interactive: bool) -> _SelfTestResult:
    """Run the firmware's self-test. It tests the panel and keys only if `is_interactive`."""
    if is_interactive:
        report = device.connection.call_agent(
            "run_self_test", KEY_TIMEOUT_SECONDS * 1000, extra_timeout_seconds=_MAX_KEY_TEST_SECONDS
        )
    else:
        report = device.connection.call_agent("run_self_test", 0)
    return _SelfTestResult(
        firmware_version=report["version"],
        battery_state=report["battery"],
        battery_millivolts=report["millivolts"],
        held_keys=report["held"],
        is_panel_responding=report.get("panel", False),
        pressed_keys=report.get("pressed", []),
    )


def _check_firmware(device: DeviceClient) -> Iterator[Finding]:
    if not device.has_firmware():
        yield Finding(FIRMWARE_TOPIC, "not installed. Run `spadille flash`.", is_fault=True)
        return
    try:
        result = _run_self_test(device, is_interactive=False)
    except DeviceError as error:
        advice = f"does not start ({error.cause}). Run `spadille flash`."
        yield Finding(FIRMWARE_TOPIC, advice, is_fault=True)
        return
    yield Finding(FIRMWARE_TOPIC, _describe_version(device, result.firmware_version))
    yield _check_battery(result)
    if result.held_keys:
        yield Finding("Keys", f"{', '.join(result.held_keys)} held down or stuck", is_fault=True)


def _describe_version(device: DeviceClient, installed_version: str) -> str:
    if installed_version != VERSION:
        return f"{installed_version}. `spadille flash` installs {VERSION}."
    expected_files = bundle.build_device_files(device.architecture)
    if all(device.has_file_content(path, data) for path, data in expected_files.items()):
        return installed_version
    return f"{installed_version}, another build or damaged. `spadille flash` renews it."


def _check_battery(result: _SelfTestResult) -> Finding:
    voltage = f"{result.battery_millivolts / 1000:.1f} V"
    if result.battery_state == "usb":
        advice = "For the cells' own, unplug and hold a key as you switch on."
        return Finding("Battery", f"on USB, {voltage}. {advice}")
    is_fault = result.battery_state != "good"
    return Finding("Battery", f"{result.battery_state}, {voltage}", is_fault)


def _check_free_flash(device: DeviceClient) -> Finding:
    free_bytes = device.get_free_bytes()
    if free_bytes < bundle.BUNDLE_BUDGET_BYTES:
        advice = "too little for an upgrade. `spadille prune` makes room."
        return Finding("Free flash", f"{free_bytes // 1024} KB, {advice}", is_fault=True)
    return Finding("Free flash", f"{free_bytes // 1024} KB")


def _check_losses(device: DeviceClient, scan: FlashScan, ledgers: dict[str, bytes]) -> Finding:
    if losses := list(describe_losses(device, scan, ledgers)):
        return Finding("Lost records", "\n".join([*losses, _RECOVERY_ADVICE]), is_fault=True)
    return Finding("Lost records", "none")


def _check_sessions(listing: SessionListing, ledgers: dict[str, bytes]) -> Iterator[Finding]:
    """Yield the session count, and the number of corrupt records in each of `ledgers`."""
    corruption_lines: list[str] = []
    for session_id, data in ledgers.items():
        lines_newest_first = reversed(data.split(b"\n"))
        state = rebuild_state(decode_record(line) for line in lines_newest_first if line)
        if state.corrupt_record_count:
            date = state.table.date or "undated"
            corruption_lines.append(
                f"{state.corrupt_record_count} in session {session_id} ({date})"
            )

    yield Finding("Sessions", "\n".join([str(len(listing.sizes_by_id)), *listing.notes]))
    if corruption_lines:
        advice = "`spadille restore` mends what an earlier export holds."
        yield Finding("Damaged records", "\n".join([*corruption_lines, advice]), is_fault=True)
    else:
        yield Finding("Damaged records", "none")


def _check_crash_log(device: DeviceClient) -> Finding:
    """Return the crash log, with minified names translated back to the names in the source."""
    log_text = (device.read_file(CRASH_LOG_PATH) or b"").decode(errors="replace").strip()
    if not log_text:
        return Finding("Crash log", "empty")
    log_text = load_symbol_map().translate_crash_log(log_text)
    return Finding("Crash log", _replace_control_characters(log_text))


def _replace_control_characters(text: str) -> str:
    """Replace all unprintable characters but newline, so `text` cannot control the terminal."""
    return "".join(
        character if character.isprintable() or character == "\n" else "?" for character in text
    )
