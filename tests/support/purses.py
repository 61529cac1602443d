"""Plays random evenings on a `HostDevice`, and moves coins only as its screen instructs.

The table pays each new instruction once. After a change that moves no counters, and after a power
cut, the screen must still show the same instruction. In the end every purse must hold its result.
"""

import itertools
import json
import random
import re
from collections import Counter
from decimal import Decimal

from spadille.graphics.text_layout import CONTENT_WIDTH
from spadille.ledger.entry import CLUB_BOX
from spadille.scoring.games import load_game
from spadille.session.create import create_session
from spadille.session.money import CURRENCY_UNIT, MoneySettings
from spadille.session.settlement import calculate_results
from spadille.storage.device_paths import CHECKPOINT_PATH, SETTINGS_PATH
from spadille.storage.session_store import SessionStore
from support.hand_entry import choose_random_key
from support.host_device import PowerCut

NAMES = ("Anna", "Bodil", "Carl", "Dorte", "Erik", "Frode", "Grete")
POOL = "pool"
BOX = "club box"
SESSION_ID = "0123456789ab"

_NAME = "|".join(NAMES)
_ACCOUNTS = rf"((?:{_NAME})(?:(?:, | and )(?:{_NAME}))*|[Tt]he (?:pool|Stock|club box|others))"
_AMOUNT = r"([\d.]*\d(?: kr)?)"
_ONE_PAYER = re.compile(rf"{_ACCOUNTS} pays {_ACCOUNTS} {_AMOUNT}")
_SEVERAL_PAYERS = re.compile(rf"{_ACCOUNTS} pay {_AMOUNT} each to {_ACCOUNTS}")
_SETTLING_LINE = re.compile(rf"(.+) → (.+): +{_AMOUNT}")

_ACTION_COUNT = 7
_POWER_CUT_PROBABILITY = 0.2
_MAX_DIALOG_PRESSES = 60
# For each row of the money list, the keys that can follow it.
_MONEY_CHOICES = (
    *(("1", label) for label in ("no money", "0.10 kr", "0.25 kr", "0.50 kr", "1 kr")),
    *(("2", key) for key in ("#1", "#2", "#4")),
    *(("3", key) for key in ("#1", "#2", "#2")),
    ("5", "+1", "OK"),
    *(("6", key) for key in ("#1", "#2", "#3")),
    *(("7", key) for key in ("#1", "#2")),
)


def start_session(device, game_name, player_count=4, options=None, **money_fields):
    """Erase `device`, and switch it on in a new session in which Anna deals."""
    game = load_game(game_name)
    money = MoneySettings({"currency": "kr"} | money_fields)
    names = list(NAMES[:player_count])
    session = create_session(
        SESSION_ID, game, game.resolve_rules(options), names, 0, None, 0, money
    )
    settings = {"open": SESSION_ID, "club": NAMES, "language": "en"}
    device.files.data_by_path = {SETTINGS_PATH: json.dumps(settings).encode()}
    device.files.writes_before_cut = None
    SessionStore("").save_session(session)
    device.power_up()


def read_body_lines(device):
    """Return the lines of running text on the screen."""
    return [box.text for box in device.displayed_view if box.width == CONTENT_WIDTH and box.text]


def read_instruction(device, seated_names):
    """Return the `(payer, receiver, amount)` that the standings state. `amount` is a string."""
    text = " ".join(read_body_lines(device))
    clauses = _ONE_PAYER.findall(text)
    clauses += [(payers, name, amount) for payers, amount, name in _SEVERAL_PAYERS.findall(text)]

    def parse_accounts(accounts, other_side):
        if accounts.lower() == "the others":
            return [name for name in seated_names if name != other_side]
        return re.findall(f"{_NAME}|{POOL}|{BOX}", accounts.replace("Stock", POOL))

    transfers = []
    for payer_text, receiver_text, amount in clauses:
        payers = parse_accounts(payer_text, receiver_text)
        receivers = parse_accounts(receiver_text, payer_text)
        pair_accounts = zip if len(payers) == len(receivers) else itertools.product
        transfers += [(*pair, amount) for pair in pair_accounts(payers, receivers)]
    return sorted(transfers)


def read_result(device):
    """Return the transfers on all pages of a result, for a table that has paid any earlier one."""
    lines = read_body_lines(device)
    first_view = device.displayed_view
    while device.get_labels()[-1] == "More…":
        device.press("#5")
        if device.displayed_view == first_view:
            break
        lines += read_body_lines(device)
    transfers = []
    for line in lines:
        if "was not paid" in line:
            break
        if match := _SETTLING_LINE.fullmatch(line):
            *accounts, amount = [text.replace("Stock", POOL) for text in match.groups()]
            payer, receiver = [name if name in NAMES else name.lower() for name in accounts]
            transfers.append((payer, receiver, amount))
    return transfers


class PurseTable:
    """One random evening. `purses` is keyed by a name and by whether it holds money or counters."""

    def __init__(self, device, game_name, seed):
        self.device = device
        self.rng = rng = random.Random(f"{game_name} {seed}")
        self.purses = Counter()
        self.action_counts = Counter()
        self._paid_transfers = []  # the last instruction or result that was paid
        self._paid_results = None
        self._moves_counters = False  # whether the current action does
        game = load_game(game_name)
        has_stock = "stock" in game.resolve_rules(None)
        start_session(
            device,
            game_name,
            rng.randint(game.seat_count, 6),
            {"stock": True} if has_stock else None,
            worth=rng.choice((0, 2500, 2500, 10000)),
            pay=rng.choice(("each", "each", "end")),
            cap=rng.choice((0, 0, 3 * CURRENCY_UNIT)),
            box=rng.choice(("none", "none", "fines", "losses")),
            pool=rng.choice(("players", "box")),
        )

    @property
    def state(self):
        return self.device.app.screen.state

    @property
    def table(self):
        return self.state.session.table

    def play_evening(self):
        """Play, settle up, and assert that every purse holds its result."""
        moving_actions = [self._play_hand] * 5 + [
            *(self._change_hand, self._strike_entry, self._undo_event, self._redo_event),
            *(self._add_penalty, self._add_adjustment, self._change_tariff, self._change_game),
        ]
        other_actions = [self._start_hand, self._change_money] * 2 + [
            *(self._join_table, self._leave_table, self._settle_up),
        ]
        ended_actions = [self._change_hand, self._strike_entry, self._undo_event]
        self._run_action(self._play_hand, True)
        for _ in range(_ACTION_COUNT):
            if self.table.is_ended:
                action = self.rng.choice([*ended_actions, self._change_money])
            else:
                action = self.rng.choice(moving_actions + other_actions)
            self._run_action(action, action in moving_actions)
        while not self.table.is_ended:
            self._run_action(self._settle_up, False)
        results = self._calculate_results()
        is_money = bool(self.table.money.counter_value)
        for name in (*NAMES, BOX, POOL):
            assert self.purses[name, is_money] == results.get(name, 0), (name, self.purses, results)

    def _calculate_results(self):
        state = self.state.session.state
        names = dict(enumerate(self.table.player_names)) | {CLUB_BOX: BOX}
        results = calculate_results(state.totals, self.table, state.fines)
        return {names[account]: amount for account, amount in results.items()}

    def _run_action(self, action, moves_counters):
        """Run `action`, perhaps with a power cut, and then do as the screen says."""
        device = self.device
        self._moves_counters = moves_counters
        event_number = self.state.session.state.event_number
        was_money = bool(self.table.money.counter_value)
        has_power_cut = self.rng.random() < _POWER_CUT_PROBABILITY
        if has_power_cut:
            device.files.writes_before_cut = self.rng.randrange(8)
        try:
            action()
            self._finish_dialogs()
        except PowerCut:
            self.action_counts["interrupted write"] += 1
        if has_power_cut:
            if self.rng.random() < 0.5:
                device.files.data_by_path.pop(CHECKPOINT_PATH, None)
            device.power_up()
        is_new = self.state.session.state.event_number != event_number
        self.action_counts[action.__name__.strip("_")] += is_new
        is_money = bool(self.table.money.counter_value)

        if self.table.is_ended:
            transfers = read_result(device)
            results = (is_money, self._calculate_results())
            if results == self._paid_results:
                # A setting that was changed and changed back leaves nothing to pay.
                assert transfers in (self._paid_transfers, []), device.text()
            else:
                self._pay_transfers(transfers)
            self._paid_results = results
            return
        self._paid_results = None
        transfers = read_instruction(device, self.state.get_player_names(self.table.seats))
        if is_new and self._moves_counters:
            self._pay_transfers(transfers if self.table.money.is_paid_each_hand() else [])
        elif self.table.money.is_paid_each_hand() and was_money == is_money:
            is_hidden_by_hand = self.state.draft.labels and not transfers
            if not is_hidden_by_hand:
                amounts = _parse_amounts(transfers)
                assert amounts == _parse_amounts(self._paid_transfers), device.text()
        elif was_money != is_money:
            self._paid_transfers = []
        if "Pay now" in device.text():
            self.action_counts["payment in mid-hand"] += 1
            device.press("OK")

    def _pay_transfers(self, transfers):
        self._paid_transfers = transfers
        for payer, receiver, amount, is_money in _parse_amounts(transfers):
            self.purses[payer, is_money] -= amount
            self.purses[receiver, is_money] += amount
        assert min(self.purses[POOL, False], self.purses[POOL, True]) >= 0, self.device.text()

    def _is_home(self):
        screen = self.device.app.screen
        return not screen.state.is_menu_open and (screen.is_root or screen.is_final_result)

    def _finish_dialogs(self):
        """Confirm, or answer at random, until the home screen is displayed."""
        for _ in range(_MAX_DIALOG_PRESSES):
            if self._is_home():
                return
            labels = self.device.get_labels()
            if "Yes" in labels:
                self.device.press("Yes")
            elif self.device.app.screen.is_root or [label for label in labels if label] == ["OK"]:
                self.device.press("#menu")
            else:
                self._press_random_key()
        self.device.press("#menu")

    def _press_random_key(self):
        labels = self.device.get_labels()
        self.device.press_key(self.rng.choice([code for code, text in enumerate(labels) if text]))

    def _answer_question(self):
        if "Play on" in self.device.get_labels() and not self.state.draft.labels:
            self.device.press("Play on")
        self.device.press_key(choose_random_key(self.state.draft, self.rng))

    def _play_hand(self):
        hand_count = self.table.hand_count
        while self.table.hand_count == hand_count:
            self._answer_question()

    def _start_hand(self):
        """Give an answer that does not complete the hand, if the first key has one."""
        next_draft = self.state.draft.press_key(0)
        if next_draft and next_draft.question:
            self.device.press("#1")

    def _open_history(self):
        """Show a random entry. Return False if there is none."""
        if not self.table.line_count:
            return False
        self.device.press("#menu", *([] if self.table.is_ended else ["Mistakes"]), "Hands")
        for _ in range(self.rng.randrange(self.table.line_count)):
            self.device.press("#2")
        return True

    def _change_hand(self):
        if self._open_history():
            self.device.press("Change" if "Change" in self.device.get_labels() else "#menu")

    def _strike_entry(self):
        if self._open_history():
            self.device.press("#5" if self.device.get_labels()[4] else "#menu")

    def _undo_event(self):
        self.device.press("#menu", *([] if self.table.is_ended else ["Mistakes"]), "Undo")

    def _redo_event(self):
        self.device.press("#menu", "Mistakes", "Redo")

    def _add_penalty(self):
        self.device.press("#menu", "Mistakes", "Penalty")

    def _add_adjustment(self):
        self.device.press("#menu", "Mistakes", "Adjust")

    def _change_tariff(self):
        self._moves_counters = False
        self.device.press("#menu", "Table", "Tariff, rules", "#1", "#3", "OK")
        if "Whole evening" in self.device.get_labels():
            self._moves_counters = True
            self.device.press("Whole evening")
        if not self._is_home() and "Yes" not in self.device.get_labels():
            self.device.press("#menu")

    def _change_game(self):
        if self.table.hand_count and len(self.table.seats) > 3:
            self.device.press("#menu", "Table", "Change game", "#1")

    def _change_money(self):
        device = self.device
        device.press("#menu", "Table", "Money")
        if "This one too" in device.get_labels():
            device.press("This one too")
        for _ in range(self.rng.choice((1, 1, 2))):
            row, *labels = self.rng.choice(_MONEY_CHOICES)
            device.press(row)
            if not self.table.money.counter_value:
                labels = [label.removesuffix(" kr") for label in labels]
            device.press(*labels)
            if device.get_labels()[-1] == "OK":  # the value was refused
                device.press("OK")
            if not self.table.is_ended:
                break
        device.press("#menu")

    def _join_table(self):
        if len(self.table.seats) < 6:
            self.device.press("#menu", "Players", "Join", self._choose_absent_name(), "#1")

    def _leave_table(self):
        needs_successor = len(self.table.seats) == self.state.session.game.seat_count
        successor_labels = [self._choose_absent_name()] if needs_successor else []
        name = self.rng.choice(self.state.get_player_names(self.table.seats))
        self.device.press("#menu", "Players", "Leave", name, *successor_labels)

    def _choose_absent_name(self):
        seated_names = self.state.get_player_names(self.table.seats)
        return self.rng.choice([name for name in NAMES if name not in seated_names])

    def _settle_up(self):
        self.device.press("#menu", "End", "Settle up", "Yes")


def _parse_amounts(transfers):
    """Return `(payer, receiver, amount, is_money)` for each of `transfers`."""
    return [
        (payer, receiver, int(Decimal(text.split()[0]) * CURRENCY_UNIT), text.endswith("kr"))
        for payer, receiver, text in transfers
    ]
