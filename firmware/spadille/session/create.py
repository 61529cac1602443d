"""Creation of a new session, with the records that start its ledger."""

from spadille import VERSION
from spadille.ledger.record_codec import LEDGER_FORMAT, RECORD_SETUP, RECORD_START, RECORD_TABLE
from spadille.session.game_setup import freeze_setup
from spadille.session.session import Session
from spadille.session.session_state import SessionState, StartRecord
from spadille.session.table_state import TableState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.game import Game
    from spadille.scoring.rules import Rules
    from spadille.session.money import MoneySettings
    from spadille.session.table_state import TableFields


def create_session(
    session_id: str,
    game: Game,
    rules: Rules,
    player_names: list[str],
    dealer: int,
    date: str | None,
    entry_mode: int,
    money: MoneySettings,
) -> Session:
    """Return an unsaved session. `player_names` runs clockwise, and `dealer` is an index in it."""
    table_fields: TableFields = {
        "lines": 0,
        "hands": 0,
        "setup": 0,
        "carry": {},
        "skipping": [],
        "ended": False,
        "seats": list(range(len(player_names))),
        "names": player_names,
        "dealer": dealer,
        "date": date,
        "entry": entry_mode,
        "money": money.to_json(),
    }
    start_record = StartRecord({"format": LEDGER_FORMAT, "id": session_id, "firmware": VERSION})
    setup = freeze_setup(0, game, rules)
    records = (
        (0, RECORD_START, start_record.stored_fields),
        (0, RECORD_SETUP, setup.to_json()),
        (0, RECORD_TABLE, {"set": table_fields, "was": {}}),
    )
    state = SessionState(TableState(table_fields, money), start_record)
    return Session(session_id, state, setup, records)
