"""Reads the session in a simulated device's memory, and compares it with the device's ledger."""

from dataclasses import dataclass, field

from spadille_host import evening
from support.screens import STATE

SNAPSHOT_EXPRESSION = f"""(lambda state: state.session and [
    state.session.session_id,
    state.session.game.name,
    state.session.state.event_number,
    state.session.table.stored_fields,
    state.draft.labels,
    state.session.state.corrupt_record_count,
    list(state.session.state.totals.items()),
])({STATE})"""


@dataclass(frozen=True)
class SessionSnapshot:
    """Holds all that must survive a power cut."""

    # Neither compared nor printed, since a repeated run draws a new id.
    session_id: str = field(compare=False, repr=False)
    game_name: str
    event_number: int
    table_fields: dict
    draft_labels: list[str]
    corrupt_record_count: int
    totals: dict[int, int]  # without the zeros


def read_snapshot(device):
    """Return a `SessionSnapshot` of `device`, or None if it has no session."""
    values = device.evaluate(SNAPSHOT_EXPRESSION)
    if values is None:
        return None
    *other_values, totals = values
    return SessionSnapshot(*other_values, _drop_zero_totals(dict(totals)))


def read_ledger_bytes(device, session_id):
    return device.files()[f"/sessions/{session_id}.ledger"]


def read_session_data(device, session_id):
    """Parse the device's ledger of `session_id` with the host's reader."""
    ledger_path = device.flash_path.with_suffix(".ledger")
    ledger_path.write_bytes(read_ledger_bytes(device, session_id))
    return evening.read(ledger_path)


def assert_ledger_matches(device, snapshot):
    """Assert that the device's ledger is intact, and by itself gives the state in `snapshot`."""
    state = read_session_data(device, snapshot.session_id).state
    assert state.event_number == snapshot.event_number
    assert state.table.stored_fields == snapshot.table_fields
    assert state.corrupt_record_count == 0
    assert _drop_zero_totals(state.totals) == snapshot.totals


def _drop_zero_totals(totals):
    return {player: total for player, total in totals.items() if total}
