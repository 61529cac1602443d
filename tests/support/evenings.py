"""Seeded sessions, which the firmware's own code plays on CPython."""

import json
import random
from pathlib import Path

from spadille.ledger.journal import apply_journal
from spadille.ledger.ledger_file import file_exists
from spadille.scoring.draft_factory import start_draft
from spadille.scoring.games import load_game
from spadille.scoring.hand_draft import MODE_AFTER_HAND
from spadille.scoring.rules import resolve_settings
from spadille.session.create import create_session
from spadille.session.entry_index import EntryIndex
from spadille.session.money import MONEY_SETTINGS, MoneySettings
from spadille.session.undo import reverse_event
from spadille.session.undo_search import find_event_to_redo, find_event_to_undo
from spadille.storage.session_store import SessionStore
from support.hand_entry import enter_random_hand, give_answers

PLAYER_NAMES = ("Anna", "Bodil", "Carl", "Dorte", "Erik", "Frode")


class SessionDriver:
    """Plays and saves a session under `root_directory`, which mirrors the device's file system.

    `game` is a game or its name. `money_fields` uses the stored keys, such as `worth` and `pay`.
    """

    def __init__(
        self,
        root_directory,
        game="skaervindsel",
        player_names=None,
        entry_mode=MODE_AFTER_HAND,
        seed=1,
        date="2027-01-05",
        options=None,
        currency="",
        **money_fields,
    ):
        if isinstance(game, str):
            game = load_game(game)
        self.rng = random.Random(seed)
        self.root_directory = Path(root_directory)
        self.root_directory.mkdir(parents=True, exist_ok=True)
        self.store = SessionStore(str(root_directory))
        self.session_id = self.rng.randbytes(6).hex()
        self.ledger_path = Path(self.store.get_ledger_path(self.session_id))
        validated_fields = resolve_settings(MONEY_SETTINGS, money_fields)
        session = create_session(
            self.session_id,
            game,
            game.resolve_rules(options),
            player_names=list(player_names or PLAYER_NAMES[: game.seat_count]),
            dealer=0,
            date=date,
            entry_mode=entry_mode,
            money=MoneySettings(validated_fields | {"currency": currency}),
        )
        self.save_session(session)

    @property
    def ledger(self):
        return self.store.get_ledger(self.session_id)

    def save_session(self, session):
        """Make `session` the current one, and save it. That applies a correction's journal."""
        if file_exists(self.store.get_ledger(session.session_id).journal_path):
            apply_journal(self.ledger)
        self.session = session
        self.store.save_session(session)

    def start_draft(self):
        return start_draft(self.session.deal, self.session.table.entry_mode)

    def play_hand(self, *labels):
        """Play one hand by choosing the answers with these `labels`."""
        draft = give_answers(self.start_draft(), *labels)
        self.save_session(self.session.with_hand(draft))

    def play_random_hands(self, count):
        """Play `count` hands, and return the list of key codes (0 to 4) for each."""
        key_codes_by_hand = []
        session = self.session
        for _ in range(count):
            empty_draft = start_draft(session.deal, session.table.entry_mode)
            key_codes, draft = enter_random_hand(empty_draft, self.rng)
            key_codes_by_hand.append(key_codes)
            session = session.with_hand(draft)
        self.save_session(session)
        return key_codes_by_hand

    def save_incomplete_hand(self):
        """Save a random hand's draft without its last answer.

        Return the key code of that answer, and the complete draft.
        """
        key_codes, draft = enter_random_hand(self.start_draft(), self.rng)
        self.store.save_draft(self.session, draft.labels[:-1])
        return key_codes[-1], draft

    def read_entry(self, line_number):
        return EntryIndex(self.ledger, self.session.setup).read_entry(line_number)

    def get_totals(self):
        """Return the totals as a list, indexed by player id."""
        player_ids = range(len(self.session.table.player_names))
        return [self.session.state.totals.get(player, 0) for player in player_ids]

    def undo_event(self):
        """Undo one event, and return whether there was one."""
        return self._reverse_if_found(find_event_to_undo(self.ledger))

    def redo_event(self):
        """Redo one event, and return whether there was one."""
        return self._reverse_if_found(find_event_to_redo(self.ledger))

    def reopen_session(self, use_checkpoint=True):
        """Open the session from its files, as the device does at power-up."""
        if not use_checkpoint:
            (self.root_directory / "work" / "checkpoint").unlink()
        self.store = SessionStore(str(self.root_directory))
        self.save_session(self.store.open_session(self.session_id))

    def build_device_files(self, **settings):
        """Return the files with which a device powers up in this session, with `settings`."""
        files = {
            "/" + path.relative_to(self.root_directory).as_posix(): path.read_bytes()
            for path in self.root_directory.rglob("*")
            if path.is_file()
        }
        files["/settings.json"] = json.dumps({"open": self.session_id} | settings).encode()
        return files

    def _reverse_if_found(self, event):
        if event is None:
            return False
        self.save_session(reverse_event(self.session, self.ledger, event))
        return True


def list_record_lines(data):
    """Return `(line_index, line)` for each non-empty line in the ledger bytes `data`."""
    return [(line_index, line) for line_index, line in enumerate(data.split(b"\n")) if line]


def corrupt_line(data, line_index):
    """Return the ledger bytes `data` with one bit flipped in the line at `line_index`."""
    lines = data.split(b"\n")
    line = bytearray(lines[line_index])
    line[-2] ^= 0x80
    lines[line_index] = line
    return b"\n".join(lines)


def drop_zero_totals(totals):
    """Return the dict `totals` without its zero values, so that two of them can be compared."""
    return {player: total for player, total in totals.items() if total}
