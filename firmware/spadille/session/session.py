"""`Session`: a session in play. Each event returns a new `Session` and leaves the old one valid."""

from spadille.ledger.entry import KIND_HAND, Entry
from spadille.ledger.record_codec import (
    RECORD_ENTRY,
    RECORD_HAND,
    RECORD_PAID,
    RECORD_SETUP,
    RECORD_TABLE,
    encode_record_chunks,
)
from spadille.session.game_setup import freeze_setup
from spadille.session.payments import EVENT_ENTRY, EVENT_HAND, EVENT_SETTING
from spadille.session.seating import create_deal, get_next_dealer
from spadille.session.table_state import get_fields_after_hand, merge_table_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.facts import Carry, Facts
    from spadille.scoring.game import Game
    from spadille.scoring.hand_draft import HandDraft
    from spadille.scoring.rules import Rules
    from spadille.session.game_setup import GameSetup
    from spadille.session.session_state import SessionState
    from spadille.session.table_state import TableFields

    # The arguments of `encode_record_chunks`. Encoding is slow, so it is done when saving.
    UnsavedRecord = tuple[int, bytes, object]


class Session:
    """A session's `state`, the `setup` in force, and the records that are not yet in the ledger."""

    def __init__(
        self,
        session_id: str,
        state: SessionState,
        setup: GameSetup,
        unsaved_records: tuple[UnsavedRecord, ...] = (),
    ) -> None:
        self.session_id = session_id
        self.state = state
        self.table = state.table
        self.setup = setup
        self.game = setup.get_game()
        self.list_totals = state.list_totals_by_game.get(setup.game_name, {})
        self.unsaved_records = unsaved_records
        # For the next hand: the player ids, active players first, and the deal that they play.
        self.players, self.deal = create_deal(self.game, setup.get_rules(), self.table)

    def encode_unsaved_records(self) -> list[bytes]:
        """Return the chunks to append to the ledger."""
        chunks = []
        for event_number, kind, content in self.unsaved_records:
            chunks += encode_record_chunks(event_number, kind, content)
        return chunks

    def get_next_hand_key(self) -> list:
        """Return a value that identifies the next hand. A draft is valid until it changes."""
        table = self.table
        return [
            self.session_id,
            self.players,
            self.game.name,
            table.dealer,
            table.entry_mode,
            table.hand_count,
        ]

    def with_hand(self, draft: HandDraft) -> Session:
        """Return the session after the hand in `draft`, which must be complete."""
        table = self.table
        entry = self.create_entry(KIND_HAND, self.players, [])
        entry.hand_number = table.hand_count + 1
        entry.next_dealer = get_next_dealer(self.game, table)
        entry.skipped_players = table.skipping
        entry.trick_winners = draft.trick_winners
        if draft.calls:
            from spadille.scoring.auction import format_calls  # Loaded only for auctions.

            entry.calls = format_calls(draft.calls)
        settle_entry(entry, self.setup, draft.get_hand(), table.carry)

        next_state = self.state.create_next(get_fields_after_hand(entry))
        next_state.add_entry(entry, self.game.name)
        next_state.last_entry = entry
        records = self.unsaved_records + ((next_state.event_number, RECORD_HAND, entry),)
        paid_fields = next_state.paid_fields
        # A hand is simply paid in full, unless the pool is in debt or may be unable to pay.
        may_overdraw = sum(entry.payments) > 0 and (paid_fields or next_state.get_pool_total() < 0)
        if table.money.is_paid_each_hand() and (may_overdraw or "owed" in paid_fields):
            records += self._book_payments(next_state, EVENT_HAND)
        return Session(self.session_id, next_state, self.setup, records)

    def with_changes(
        self,
        changes: TableFields,
        entry: Entry | None = None,
        setup: GameSetup | None = None,
        event_kind: int = EVENT_SETTING,
    ) -> Session:
        """Return the session after an event that applies `changes` to the table.

        The same event can add an `entry` that is not a hand, and can switch to a new `setup`.
        """
        event_number = self.state.event_number + 1
        records = self.unsaved_records
        if setup:
            records += ((event_number, RECORD_SETUP, setup.to_json()),)
            changes = merge_table_fields(changes, {"setup": setup.setup_id})
        if entry:
            records += ((event_number, RECORD_ENTRY, entry),)
            changes = merge_table_fields(changes, {"lines": entry.line_number})
        records += ((event_number, RECORD_TABLE, self.table.build_change_record(changes)),)

        next_state = self.state.create_next(changes)
        if entry:
            next_state.add_entry(entry, self.game.name)
            next_state.last_entry = entry
            event_kind = EVENT_ENTRY
        records += self._book_payments(next_state, event_kind)
        return Session(self.session_id, next_state, setup or self.setup, records)

    def _book_payments(
        self, next_state: SessionState, event_kind: int
    ) -> tuple[UnsavedRecord, ...]:
        """Update what has been paid in `next_state`, and return the "paid" record if it has one."""
        from spadille.session.payment_accounts import book_event  # Most hands do not need it.

        content = book_event(self.state, next_state, event_kind)
        return () if content is None else ((next_state.event_number, RECORD_PAID, content),)

    def create_entry(self, kind: str, players: list[int], payments: list[int]) -> Entry:
        """Create an entry for the next line of the score sheet, without adding it."""
        line_number = self.table.line_count + 1
        return Entry(line_number, kind, self.setup.setup_id, self.table.dealer, players, payments)

    def create_setup(self, game: Game, rules: Rules) -> GameSetup:
        """Create a setup for the next event to record."""
        return freeze_setup(self.state.event_number + 1, game, rules)


def settle_entry(entry: Entry, setup: GameSetup, hand: Facts, carry: Carry) -> None:
    """Score `hand` under `setup`, starting from `carry`, and store the outcome in `entry`."""
    game = setup.get_game()
    outcome = game.settle_hand(hand, setup.get_rules(), carry)
    zeros_for_sitting_out = [0] * (len(entry.players) - len(outcome.payments))
    entry.setup_id = setup.setup_id
    entry.fact_values = setup.get_fact_values(hand)
    entry.payments = outcome.payments + zeros_for_sitting_out
    entry.reasons = " ".join(outcome.reasons)
    entry.carry_before = carry
    entry.carry_after = outcome.carry
    if outcome.points is None:
        entry.points = entry.list_points = []
    else:
        entry.points = outcome.points + [0] * (len(entry.players) - len(outcome.points))
        entry.list_points = _calculate_list_points(game, hand, entry.points)


def _calculate_list_points(game: Game, hand: Facts, points: list[int]) -> list[int]:
    """Return what `points`, one number for each player, add to the game's official list."""
    if "declarer" not in hand:
        return points  # Nobody has won or lost a game, so there are no bonuses.
    loser_count = len([player_points for player_points in points if player_points < 0])
    list_points = []
    for player_points in points:
        won_count = int(player_points > 0)
        lost_count = int(player_points < 0)
        others_lost_count = loser_count - lost_count
        list_points.append(
            game.calculate_list_points(
                player_points, won_count, lost_count, others_lost_count, len(points)
            )
        )
    return list_points
