"""Key scripts for `spadille sim --play`: one key a line, named by its label or by its id."""

from typing import BinaryIO, NamedTuple

from spadille_host.errors import UserError
from spadille_host.sim.screen_text import find_keys_by_label, format_key_labels, normalize_label
from spadille_host.sim.simulator import KEY_IDS, Simulator

MAX_SCRIPT_BYTES = 1 << 20


class ScriptLine(NamedTuple):
    location: str  # the file name and line number, for error messages
    key_name: str


def read_script(file: BinaryIO) -> list[ScriptLine]:
    """Return the non-empty lines of `file`."""
    data = file.read(MAX_SCRIPT_BYTES + 1)
    if len(data) > MAX_SCRIPT_BYTES:
        raise UserError(f"{file.name} is larger than 1 MB. Play it in parts.")
    text = data.decode("utf-8-sig", "replace")
    if "\ufffd" in text or "\0" in text:
        raise UserError(f"{file.name} is not UTF-8 text. Save it as UTF-8.")
    return [
        ScriptLine(f"{file.name}, line {line_number}", line.strip())
        for line_number, line in enumerate(text.splitlines(), 1)
        if line.strip()
    ]


def play_script(simulator: Simulator, script: list[ScriptLine]) -> None:
    """Press each key of `script`. Raise UserError at an unknown label or a firmware crash."""
    _check_for_crash(simulator, "At power-up")
    for line in script:
        simulator.press(_resolve_key_id(simulator, line))
        _check_for_crash(simulator, line.location)


def _check_for_crash(simulator: Simulator, location: str) -> None:
    if simulator.crashes:
        cause = simulator.crashes[0].strip().splitlines()[-1]
        raise UserError(f"{location}: the firmware failed with {cause}. Please report this.")


def _resolve_key_id(simulator: Simulator, line: ScriptLine) -> str:
    normalized_name = normalize_label(line.key_name)
    if normalized_name in KEY_IDS:
        return normalized_name
    labels = simulator.labels()
    key_indexes = find_keys_by_label(line.key_name, labels)
    if len(key_indexes) == 1:
        return KEY_IDS[key_indexes[0]]
    quantifier = "more than one" if key_indexes else "no"
    raise UserError(
        f"{line.location}: {quantifier} key says {line.key_name[:40]!r}. "
        f"Name one of {format_key_labels(labels)}, or #1 to #5, #back or #menu."
    )
