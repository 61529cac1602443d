"""A change of settings over a range of hands. Each hand keeps its other settings."""

from spadille.ledger.record_codec import RECORD_SETUP, encode_record_chunks
from spadille.scoring.facts import merge_dicts
from spadille.scoring.validation import InvalidValueError
from spadille.session.corrections import Recalculation
from spadille.session.game_setup import SETUP_ID_STRIDE, freeze_setup
from spadille.session.session import settle_entry
from spadille.session.transaction import LedgerTransaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from spadille.ledger.entry import Entry
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.scoring.facts import Carry
    from spadille.scoring.rules import Options
    from spadille.session.game_setup import GameSetup
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback


def change_rules(
    session: Session,
    ledger: LedgerFile,
    options: Options,
    on_progress: ProgressCallback | None = None,
    first_hand_number: int = 1,
) -> tuple[Session, int]:
    """Apply `options` to the current game's hands from `first_hand_number` on, and to future ones.

    Return the new session, and the number of hands that `options` forbid. Those keep their setup.
    """
    transaction = LedgerTransaction(session, ledger)
    rule_change = _RuleChange(transaction, on_progress, options, first_hand_number)
    new_session = transaction.commit(rule_change.generate_event(), rule_change.next_setup)
    return new_session, rule_change.incompatible_hand_count


class _RuleChange(Recalculation):
    """A recalculation that moves each hand to a setup with its own rules, overridden by `options`.

    Attributes:
        next_setup: The setup of future hands.
    """

    def __init__(
        self,
        transaction: LedgerTransaction,
        on_progress: ProgressCallback | None,
        options: Options,
        first_hand_number: int,
    ) -> None:
        session = transaction.session
        super().__init__(transaction, on_progress, session.setup.game_name)
        next_rules = merge_dicts(session.deal.rules, options)
        self.next_setup = session.create_setup(session.game, next_rules)
        self.incompatible_hand_count = 0
        self._options = options
        self._first_hand_number = first_hand_number
        # Hands with one setup are consecutive, so only the latest replacement is cached.
        self._replaced_setup_id = session.setup.setup_id
        self._replacement = self.next_setup
        self._last_written_id = self.next_setup.setup_id

    def generate_event(self) -> Iterator[bytes]:
        """Yield the encoded records of the event, in chunks."""
        setup_id = self.next_setup.setup_id
        yield from encode_record_chunks(setup_id, RECORD_SETUP, self.next_setup.to_json())
        # A hand's line number is at least its hand number.
        yield from self.generate_records(self._first_hand_number, {"setup": setup_id})

    def rescore_hand(self, entry: Entry, carry: Carry) -> list[bytes]:
        setup = self.transaction.entry_index.get_setup(entry.setup_id)
        hand = setup.get_facts(entry)
        if entry.hand_number >= self._first_hand_number:
            replacement = self._get_replacement(setup)
            try:
                hand = replacement.get_game().complete_hand(hand, replacement.get_rules())
                setup = replacement
            except InvalidValueError:
                if entry.is_counted():
                    self.incompatible_hand_count += 1
        settle_entry(entry, setup, hand, carry)

        event_number = self.next_setup.setup_id
        if setup.setup_id != self._last_written_id + SETUP_ID_STRIDE:
            return []
        self._last_written_id = setup.setup_id
        return encode_record_chunks(event_number, RECORD_SETUP, setup.to_json())

    def _get_replacement(self, setup: GameSetup) -> GameSetup:
        """Return a setup that has the rules of `setup`, overridden by the options."""
        if setup.setup_id != self._replaced_setup_id:
            rules = merge_dicts(setup.get_rules(), self._options)
            next_setup = self.next_setup
            if rules == next_setup.get_rules() and setup.definition == next_setup.definition:
                self._replacement = next_setup
            elif rules == setup.get_rules():
                self._replacement = setup
            else:
                setup_id = self._last_written_id + SETUP_ID_STRIDE
                self._replacement = freeze_setup(setup_id, setup.get_game(), rules)
            self._replaced_setup_id = setup.setup_id
        return self._replacement
