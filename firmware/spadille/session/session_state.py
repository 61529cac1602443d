"""`SessionState`: the table and the totals that result from all events so far."""

from spadille.ledger.entry import CLUB_BOX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    from spadille.ledger.entry import Entry
    from spadille.session.table_state import TableFields, TableState

    # Pairs of an account and an amount, because a JSON object cannot have integer keys.
    AmountPairs = list[tuple[int, int]]

    class Instruction(TypedDict):
        """The payment that the standings ask for, if it is not simply that of the last hand."""

        amounts: AmountPairs
        event: int  # The event that caused it, or 0 if that was a hand.
        correction: bool

    class PaidFields(TypedDict, total=False):
        """What has changed hands. See "What has been paid" in docs/ledger-format.md."""

        offset: AmountPairs
        owed: AmountPairs
        settled: AmountPairs
        other: PaidFields
        due: Instruction

    class StartFields(TypedDict, total=False):
        """The stored form of `StartRecord`."""

        format: int
        id: str
        firmware: str
        parent: str
        fork: int


class StartRecord:
    """The content of a ledger's "start" record. `stored_fields` is empty if that is corrupt."""

    def __init__(self, stored_fields: StartFields) -> None:
        self.stored_fields = stored_fields
        self.format_version: int = stored_fields.get("format", 0)
        self.session_id: str = stored_fields.get("id", "")
        self.firmware_version: str = stored_fields.get("firmware", "")
        # The host sets these two when it stores a diverged copy of a ledger as a new session.
        self.parent_id: str = stored_fields.get("parent", "")
        self.fork_event: int | None = stored_fields.get("fork")


class SessionState:
    """The state after event `event_number`. It is mutated only while that event is built."""

    def __init__(self, table: TableState, start_record: StartRecord) -> None:
        self.table = table
        self.start_record = start_record
        self.event_number = 0
        self.totals: dict[int, int] = {}  # Counters, by player id.
        # For each game that has points, the totals of its official list, by player id.
        self.list_totals_by_game: dict[str, dict[int, int]] = {}
        self.last_entry: Entry | None = None
        self.counted_hand_count = 0  # Unlike `table.hand_count`, without the voided hands.
        self.fines: dict[int, int] = {}  # The part of `totals` that was paid to the club box.
        self.paid_fields: PaidFields = {}  # Without "due", which is `instruction`.
        self.instruction: Instruction | None = None
        self.corrupt_record_count = 0

    def create_next(self, table_changes: TableFields) -> SessionState:
        """Return a copy for the next event, with `table_changes` applied."""
        next_state = SessionState(self.table.with_changes(table_changes), self.start_record)
        next_state.event_number = self.event_number + 1
        next_state.totals = self.totals.copy()
        next_state.list_totals_by_game = self.list_totals_by_game.copy()
        next_state.last_entry = self.last_entry
        next_state.counted_hand_count = self.counted_hand_count
        next_state.fines = self.fines.copy()
        next_state.paid_fields = self.paid_fields
        next_state.corrupt_record_count = self.corrupt_record_count
        return next_state

    def add_entry(self, entry: Entry, game_name: str, sign: int = 1) -> None:
        """Add the payments and list points of `entry` to the totals. A `sign` of -1 subtracts."""
        if not entry.is_counted():
            return
        if entry.hand_number:
            self.counted_hand_count += sign
        totals = self.totals
        for player, amount in zip(entry.players, entry.payments):
            totals[player] = totals.get(player, 0) + sign * amount
            if entry.players[-1] == CLUB_BOX:
                self.fines[player] = self.fines.get(player, 0) + sign * amount
        if entry.list_points:
            self.add_list_points(game_name, zip(entry.players, entry.list_points), sign)

    def add_list_points(
        self, game_name: str, points_by_player: Iterable[tuple[int, int]], sign: int = 1
    ) -> None:
        # Copy the dict, because earlier states share it.
        list_totals = self.list_totals_by_game.get(game_name, {}).copy()
        for player, points in points_by_player:
            list_totals[player] = list_totals.get(player, 0) + sign * points
        self.list_totals_by_game[game_name] = list_totals

    def get_pool_total(self) -> int:
        """Return the counters in the pool, which are those missing from the players' totals."""
        return -sum(self.totals.values())
