"""`TableState`: who is at the table, who deals next, and the session's settings."""

from spadille.session.money import MoneySettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from spadille.ledger.entry import Entry
    from spadille.scoring.facts import Carry
    from spadille.session.money import MoneyFields

    class TableFields(TypedDict, total=False):
        """Any subset of the table's fields, under the keys that a "table" record stores."""

        names: list[str]
        seats: list[int]
        dealer: int
        skipping: list[int]
        setup: int
        carry: Carry
        lines: int
        hands: int
        date: str | None
        entry: int
        money: MoneyFields
        ended: bool
        dealt: list  # optional: [hand_count, player ids, rearhand's seat]
        rotation: list  # optional: [hand_count at the end of the round, player ids]

    class TableRecordContent(TypedDict):
        """The content of a "table" record: the new values, and the old ones for undo."""

        set: TableFields
        was: TableFields


TABLE_FIELD_COUNT = 12


class TableState:
    """An immutable, typed view of `stored_fields`. See "The table" in docs/ledger-format.md.

    `stored_fields` is incomplete only if the ledger is corrupt. Pass `money` if it is already
    parsed.
    """

    def __init__(self, stored_fields: TableFields, money: MoneySettings | None = None) -> None:
        self.stored_fields = stored_fields
        # Everybody who has played in the session. A player id is an index into this list.
        self.player_names: list[str] = stored_fields.get("names", [])
        # The ids of the players now at the table, clockwise.
        self.seats: list[int] = stored_fields.get("seats", [])
        # The dealer of the next hand, and the players who chose to sit it out.
        self.dealer: int = stored_fields.get("dealer", 0)
        self.skipping: list[int] = stored_fields.get("skipping", [])
        self.setup_id: int = stored_fields.get("setup", 0)
        self.carry: Carry = stored_fields.get("carry", {})
        self.line_count: int = stored_fields.get("lines", 0)
        self.hand_count: int = stored_fields.get("hands", 0)
        self.date: str | None = stored_fields.get("date")
        self.entry_mode: int = stored_fields.get("entry", 0)
        self.money = money or MoneySettings(stored_fields.get("money", {}))
        self.is_ended: bool = stored_fields.get("ended", False)

    def with_changes(self, changes: TableFields) -> TableState:
        """Return a copy in which `changes` replace the current values."""
        unchanged_money = None if "money" in changes else self.money
        return TableState(merge_table_fields(self.stored_fields, changes), unchanged_money)

    def build_change_record(self, changes: TableFields) -> TableRecordContent:
        """Return the content of the "table" record that applies `changes` to this state."""
        previous_fields: TableFields = {}
        for key in changes:
            previous_fields[key] = self.stored_fields.get(key, [])  # An optional field is a list.
        return {"set": changes, "was": previous_fields}


def merge_table_fields(base: TableFields, overrides: TableFields) -> TableFields:
    """Return a copy of `base` updated with `overrides`."""
    merged_fields = base.copy()
    merged_fields.update(overrides)
    return merged_fields


def get_fields_after_hand(entry: Entry) -> TableFields:
    """Return the table fields that the "hand" record of `entry` implicitly sets."""
    assert entry.next_dealer is not None
    return {
        "lines": entry.line_number,
        "hands": entry.hand_number,
        "dealer": entry.next_dealer,
        "carry": entry.carry_after,
        "skipping": [],
    }
