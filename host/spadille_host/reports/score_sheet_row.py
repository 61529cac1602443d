"""A row of the score sheet, and the versions that corrections have given it."""

from collections import Counter
from functools import cached_property
from typing import Literal, NamedTuple

from spadille.i18n.hand_text import describe_payments, format_reasons
from spadille.ledger.entry import KIND_ADJUSTMENT, KIND_PENALTY, KIND_SHARE_OUT, KIND_UNDONE, Entry
from spadille.session.hand_transfers import list_hand_transfers
from spadille.session.payments import POOL_ACCOUNT, Transfer, match_transfers
from spadille_host.reports.setup_formatter import SetupFormatter
from spadille_host.reports.transfer_text import format_transfer

# The JSON export stores these values, and "status." plus the value is a message key.
type RowStatus = Literal["counts", "corrected", "struck", "lost"]


class RecordedCall(NamedTuple):
    seat: int
    bid: str  # "pass", or the name of a bid


class EntryVersion:
    """A ledger entry, decoded for reports. Its dicts are keyed by player id."""

    def __init__(self, entry: Entry, formatter: SetupFormatter, names: dict[int, str]) -> None:
        """Decode `entry` with the `formatter` of its setup. `names` is keyed by player id."""
        self.entry = entry
        self.formatter = formatter
        self.seat_names = [names[player] for player in entry.players]
        self.facts = formatter.setup.get_facts(entry)
        self.payments = dict(zip(entry.players, entry.payments, strict=False))
        self.points = dict(zip(entry.players, entry.points, strict=False))
        self.list_points = dict(zip(entry.players, entry.list_points, strict=False))
        self.pool_payment = -sum(entry.payments)  # what the pool receives
        self.is_undone = entry.kind == KIND_UNDONE
        self.is_game_change_only = entry.kind == KIND_SHARE_OUT and not any(entry.payments)
        self.hand_number: int | None = None
        self.active_players: list[int] = []
        self.sitting_out: list[int] = []
        if entry.is_hand():
            seat_count = formatter.game.seat_count if formatter.game else len(entry.players)
            self.hand_number = entry.hand_number
            self.active_players = entry.players[:seat_count]
            self.sitting_out = entry.players[seat_count:]

    @cached_property
    def description(self) -> str:
        kind = self.entry.kind
        if self.entry.is_hand():
            return self.formatter.describe_hand(self.facts, self.seat_names)
        if self.is_game_change_only:
            return self.formatter.report_translator.translate("change-of-game")
        kind_text = self.formatter.translate_first(f"entry.{kind}") or kind
        if kind in (KIND_PENALTY, KIND_ADJUSTMENT):
            translator = self.formatter.translator
            payments_text = describe_payments(translator, self.entry.payments, self.seat_names)
            return f"{kind_text}: {payments_text}"
        if self.seat_names and kind != KIND_SHARE_OUT:
            return f"{kind_text}: {self.seat_names[0]}"
        return kind_text

    @cached_property
    def reasons_text(self) -> str:
        reasons = self.entry.reasons.split()
        return format_reasons(self.formatter.translator, reasons, self.seat_names)

    @cached_property
    def transfers(self) -> list[Transfer]:
        """Who pays whom how many counters, and why. Each account is a player id, box or pool."""
        entry = self.entry
        game = self.formatter.game
        if not (game and entry.is_hand()):
            return match_transfers(self.payments, entry.reasons.split())
        accounts = dict(enumerate(entry.players)) | {POOL_ACCOUNT: POOL_ACCOUNT}
        seat_transfers = list_hand_transfers(
            game, self.facts, entry.payments, entry.reasons.split()
        )
        return [
            Transfer(accounts[payer], accounts[receiver], amount, reasons)
            for payer, receiver, amount, reasons in seat_transfers
        ]

    def format_transfers(self) -> str:
        """Format the transfers as in "Bodil → Anna 2 (Solo 2); Pool → Anna 4 (pool 4 taken)"."""
        names = dict(zip(self.entry.players, self.seat_names, strict=True))
        translator = self.formatter.translator
        return "; ".join(
            format_transfer(translator, transfer, names, self.seat_names)
            for transfer in self.transfers
        )

    def parse_calls(self) -> list[RecordedCall]:
        seats_and_bids = [call.split("=", 1) for call in self.entry.calls.split()]
        return [RecordedCall(int(seat), bid) for seat, bid in seats_and_bids]

    def format_calls(self) -> str:
        """Format the auction as in "Anna: Solo, Bodil: Pass"."""
        call_texts = []
        for seat, bid in self.parse_calls():
            bid_text = self.formatter.translator.translate_phrase(f"bid.{bid}", self.seat_names)
            call_texts.append(f"{self.seat_names[seat]}: {bid_text}")
        return ", ".join(call_texts)

    def get_trick_winner_names(self) -> list[str]:
        return [self.seat_names[int(seat)] for seat in self.entry.trick_winners]

    def format_trick_counts(self) -> str:
        """Format the number of tricks that each player won, as in "Anna 6, Carl 3"."""
        trick_counts = Counter(self.get_trick_winner_names())
        return ", ".join([f"{name} {count}" for name, count in trick_counts.most_common()])

    def is_displayed_like(self, other: EntryVersion) -> bool:
        """Return whether a report would show this version and `other` in the same way."""
        return (
            self.entry.kind == other.entry.kind
            and self.entry.is_voided == other.entry.is_voided
            and self.facts == other.facts
            and self.payments == other.payments
            and self.points == other.points
            and self.reasons_text == other.reasons_text
        )


class ScoreSheetRow:
    """One line of the score sheet. `versions` is oldest first, and empty if all are corrupt."""

    def __init__(self, line_number: int, versions: list[EntryVersion]) -> None:
        self.line_number = line_number
        self.versions = versions
        self.current: EntryVersion | None = None  # None if the line is undone or lost
        self.counted: EntryVersion | None = None  # the same, but also None if it is voided
        if versions and not versions[-1].is_undone:
            self.current = versions[-1]
            if not self.current.entry.is_voided:
                self.counted = self.current
        # The totals after this row, by player id. ScoreSheet fills them in.
        self.running_totals: dict[int, int] = {}
        self.running_list_totals: dict[int, int] = {}

    @property
    def pool_total(self) -> int:
        return -sum(self.running_totals.values())

    @cached_property
    def correction_history(self) -> list[EntryVersion]:
        """The versions that differ visibly. Empty if the row was never corrected."""
        history: list[EntryVersion] = []
        for version in self.versions:
            follows_undo = len(history) > 1 and history[-1].is_undone
            if follows_undo and version.is_displayed_like(history[-2]):
                del history[-2:]  # an undo followed by a redo is not a correction
            if not (history and version.is_displayed_like(history[-1])):
                history.append(version)
        return history if len(history) > 1 else []

    @property
    def status(self) -> RowStatus:
        if self.current is None:
            return "lost"
        if self.current.entry.is_voided:
            return "struck"
        return "corrected" if self.correction_history else "counts"
