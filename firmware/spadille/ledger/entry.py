"""The `Entry` record: one line of the score sheet, which is a hand or another payment."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.facts import Carry, FactValue

KIND_HAND = "hand"
KIND_MISDEAL = "misdeal"
KIND_PENALTY = "penalty"
KIND_ADJUSTMENT = "adjustment"
KIND_SHARE_OUT = "share-out"  # The game changed, and its pool was divided among the players.
KIND_UNDONE = "taken-back"  # The event that added the line was undone, so the line is empty.

CLUB_BOX = -1  # The club's cash box, where a player id is expected.


class Entry:
    """One version of a score sheet line. The last version in the ledger is the valid one.

    `players` holds player ids. In a hand, the active players come first, in seat order, and then
    those who sit out. `payments`, `points` and `list_points` run parallel to `players`.

    Entries share their lists and dicts, so assign a new one instead of mutating it.
    """

    # These defaults are class attributes, so that an unused field takes no heap.
    hand_number = 0  # From 1 if `kind` is KIND_HAND.
    fact_values: list[FactValue] = []  # In the order of the setup's `fact_names`.
    reasons = ""  # Space-separated codes that explain the payments.
    next_dealer: int | None = None
    carry_before: Carry = {}  # The game's state between hands, such as its pool.
    carry_after: Carry = {}
    calls = ""  # The auction, as in "1=pass 2=solo".
    trick_winners = ""  # One seat digit per trick.
    points: list[int] = []  # The game's own points, if it has any.
    list_points: list[int] = []  # What the hand adds to the game's official list.
    skipped_players: list[int] = []  # The players who chose to sit this hand out.
    is_voided = False

    def __init__(
        self,
        line_number: int,
        kind: str,
        setup_id: int,
        dealer: int,
        players: list[int],
        payments: list[int],
    ) -> None:
        self.line_number = line_number
        self.kind = kind
        self.setup_id = setup_id
        self.dealer = dealer
        self.players = players
        self.payments = payments

    def is_hand(self) -> bool:
        return self.kind == KIND_HAND

    def is_counted(self) -> bool:
        """Return whether the payments are part of the players' totals."""
        return self.kind != KIND_UNDONE and not self.is_voided

    def copy(self) -> Entry:
        return restore_entry(self.get_field_values())

    def get_field_values(self) -> list:
        """Return every field, for comparing entries or for `restore_entry`."""
        return [
            self.line_number,
            self.kind,
            self.setup_id,
            self.dealer,
            self.players,
            self.payments,
            self.hand_number,
            self.fact_values,
            self.reasons,
            self.next_dealer,
            self.carry_before,
            self.carry_after,
            self.calls,
            self.trick_winners,
            self.points,
            self.list_points,
            self.skipped_players,
            self.is_voided,
        ]


def restore_entry(field_values: list) -> Entry:
    """Create an entry from the result of `Entry.get_field_values`."""
    entry = Entry(*field_values[:6])
    (
        entry.hand_number,
        entry.fact_values,
        entry.reasons,
        entry.next_dealer,
        entry.carry_before,
        entry.carry_after,
        entry.calls,
        entry.trick_winners,
        entry.points,
        entry.list_points,
        entry.skipped_players,
        entry.is_voided,
    ) = field_values[6:]
    return entry
