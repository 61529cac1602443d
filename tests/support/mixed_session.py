"""A seeded session with every kind of event, applied to the firmware and to the reference model."""

from spadille.scoring.correction_draft import get_answered_questions, start_correction
from spadille.scoring.game import Deal
from spadille.scoring.hand_draft import MODE_AFTER_HAND, MODE_LIVE
from spadille.session import corrections, rule_change, table_events
from support.all_games import GAMES
from support.evenings import PLAYER_NAMES, SessionDriver, drop_zero_totals
from support.hand_entry import enter_random_hand
from support.reference_session import (
    DeclarationEvent,
    GameChangeEvent,
    HandEvent,
    PaymentEvent,
    ReferenceSession,
)

# These house rules make hands depend on earlier hands. Random rules would seldom enable them.
CARRY_SETTING_NAMES = ("bock", "bock_after_hand", "stock", "beasts_queued", "last_round_doubled")

# The relative frequency of each action. The names are methods of MixedSessionDriver.
ACTION_WEIGHTS = {
    "play_hand": 30,
    "undo_event": 14,
    "redo_event": 8,
    "toggle_voided": 6,
    "change_facts": 6,
    "reopen_session": 4,
    "make_declaration": 4,
    "change_game": 2,
    "add_player": 2,
    "remove_player": 2,
    "change_rules_throughout": 2,
    "skip_hand": 2,
    "change_rules_from_now": 1,
    "record_misdeal": 1,
    "record_penalty": 1,
    "record_adjustment": 1,
    "swap_seats": 1,
    "change_dealer": 1,
}


class MixedSessionDriver:
    """Applies the same random actions to `driver`, a SessionDriver, and to `reference_session`.

    An action that creates an event updates the reference, and returns the firmware's new session.
    It returns None if it is not possible in the current state.
    """

    def __init__(self, root_directory, game, seed):
        player_names = PLAYER_NAMES[: max(game.seat_count, 3 + seed % 4)]
        entry_mode = (MODE_AFTER_HAND, MODE_AFTER_HAND, MODE_LIVE)[seed % 3]
        self.driver = SessionDriver(
            root_directory,
            game,
            player_names,
            entry_mode,
            seed,
            options=_get_carry_options(game),
            box=("none", "fines")[seed % 2],
        )
        self.rng = self.driver.rng
        seats = list(range(len(player_names)))
        rules = self.session.deal.rules
        self.reference_session = ReferenceSession(game, rules, list(player_names), seats)
        self._first_game = game
        self._undo_stack = []  # Earlier states of the reference.
        self._redo_stack = []

    @property
    def session(self):
        return self.driver.session

    def apply_random_events(self, count):
        """Apply `count` random actions, and return their names."""
        return [self.apply_random_event() for _ in range(count)]

    def apply_random_event(self):
        """Apply one action, chosen by ACTION_WEIGHTS, and return its name."""
        (action_name,) = self.rng.choices(list(ACTION_WEIGHTS), list(ACTION_WEIGHTS.values()))
        self.apply_action(action_name)
        return action_name

    def apply_action(self, action_name):
        """Call the method `action_name`, and save the event if it creates one."""
        previous_reference = self.reference_session.copy()
        new_session = getattr(self, action_name)()
        if new_session and new_session is not self.session:
            self.driver.save_session(new_session)
            self._undo_stack.append(previous_reference)
            self._redo_stack = []

    def assert_matches_reference(self):
        session = self.session
        state = session.state
        table = session.table
        reference = self.reference_session
        expected_totals, expected_carry = reference.replay_events()
        assert drop_zero_totals(state.totals) == expected_totals
        assert table.carry == expected_carry
        assert state.get_pool_total() == expected_carry.get("pool", 0)
        assert table.line_count == len(reference.get_lines())
        assert table.hand_count == len(reference.get_hands())
        assert (state.last_entry.line_number if state.last_entry else 0) == table.line_count
        assert session.game.name == reference.game.name
        assert session.deal.rules == reference.rules
        assert table.player_names == reference.player_names
        assert table.seats == reference.seats
        assert table.dealer == reference.dealer
        assert table.skipping == reference.skipping
        assert session.players == reference.get_players()
        assert max(state.totals, default=0) < len(table.player_names)

    def undo_event(self):
        self._restore_reference(self.driver.undo_event(), self._undo_stack, self._redo_stack)

    def redo_event(self):
        self._restore_reference(self.driver.redo_event(), self._redo_stack, self._undo_stack)

    def reopen_session(self):
        self.driver.reopen_session(use_checkpoint=self.rng.random() < 0.5)

    def play_hand(self):
        _, draft = enter_random_hand(self.driver.start_draft(), self.rng)
        self.reference_session.play_hand(draft.get_hand())
        return self.session.with_hand(draft)

    def toggle_voided(self):
        line_number, event = self._choose_line(lambda event: not isinstance(event, GameChangeEvent))
        if not event:
            return None
        event.is_voided = not event.is_voided
        entry = self.driver.read_entry(line_number)
        return corrections.toggle_voided(self.session, self.driver.ledger, entry)

    def change_facts(self):
        line_number, hand = self._choose_line(
            lambda event: isinstance(event, HandEvent) and not event.is_voided
        )
        if not hand:
            return None
        entry = self.driver.read_entry(line_number)
        sit_out_count = len(entry.players) - hand.game.seat_count
        deal = Deal(hand.game, hand.rules, entry.carry_before, 0, sit_out_count)
        questions = get_answered_questions(deal, hand.facts)
        changed_fact = self.rng.choice(questions).fact if questions else None
        _, draft = enter_random_hand(start_correction(deal, hand.facts, changed_fact), self.rng)
        hand.facts = draft.get_hand()
        return corrections.change_facts(self.session, self.driver.ledger, entry, hand.facts)

    def change_rules_from_now(self):
        rules = self.reference_session.rules | self._choose_option()
        self.reference_session.rules = rules
        setup = self.session.create_setup(self.session.game, rules)
        return self.session.with_changes({}, setup=setup)

    def change_rules_throughout(self):
        options = self._choose_option()
        first_hand_number = self.rng.choice([1, 1, self.session.table.hand_count // 2 + 1])
        session, incompatible_count = rule_change.change_rules(
            self.session, self.driver.ledger, options, None, first_hand_number
        )
        expected_count = self.reference_session.change_rules_throughout(options, first_hand_number)
        assert incompatible_count == expected_count
        return session

    def change_game(self):
        """Return to the first game if possible, so that one game often has two runs of hands."""
        reference = self.reference_session
        playable_games = [game for game in GAMES if game.seat_count <= len(reference.seats)]
        game = self._first_game
        if game is reference.game or game not in playable_games:
            game = self.rng.choice(playable_games)
        if game is reference.game:
            return None
        reference.change_game(game, game.resolve_rules(_get_carry_options(game)))
        return table_events.change_game(self.session, game, reference.rules)

    def make_declaration(self):
        declarations = self.session.game.get_declarations(self.session.deal)
        if not declarations:
            return None
        carry = self.session.table.carry
        declared_values = declarations[0].facts
        increments = {key: value - carry.get(key, 0) for key, value in declared_values.items()}
        self.reference_session.events.append(DeclarationEvent(increments))
        return self.session.with_changes({"carry": carry | declared_values})

    def record_misdeal(self):
        reference = self.reference_session
        should_advance_dealer = self.rng.random() < 0.5
        reference.events.append(PaymentEvent({}))
        if should_advance_dealer:
            reference.dealer = reference.get_next_dealer()
        return table_events.record_misdeal(self.session, should_advance_dealer)

    def record_penalty(self):
        offender = self.rng.choice(self.reference_session.seats)
        is_paid_to_box = self.session.table.money.box_mode == "fines"
        self.reference_session.record_penalty(offender, 3, is_paid_to_box)
        return table_events.record_penalty(self.session, offender, 3)

    def record_adjustment(self):
        payer, receiver = self.rng.sample(range(len(self.reference_session.player_names)), 2)
        self.reference_session.events.append(PaymentEvent({payer: -5, receiver: 5}))
        return table_events.record_adjustment(self.session, payer, receiver, 5)

    def add_player(self):
        seats = self.reference_session.seats
        if len(seats) == 6:
            return None
        name = self._choose_unseated_name()
        right_neighbor = self.rng.choice(seats)
        seats.insert(seats.index(right_neighbor) + 1, self.reference_session.register_player(name))
        return table_events.add_player(self.session, name, right_neighbor)

    def remove_player(self):
        reference = self.reference_session
        player = self.rng.choice(reference.seats)
        successor_name = None
        if len(reference.seats) == reference.game.seat_count:
            successor_name = self._choose_unseated_name()
        reference.remove_player(player, successor_name)
        return table_events.remove_player(self.session, player, successor_name)

    def swap_seats(self):
        seats = self.reference_session.seats
        first_index, second_index = self.rng.sample(range(len(seats)), 2)
        self.reference_session.swap_seats(first_index, second_index)
        return table_events.swap_seats(self.session, seats[first_index], seats[second_index])

    def skip_hand(self):
        reference = self.reference_session
        sit_out_count = len(reference.seats) - reference.game.seat_count
        reference.skipping = self.rng.sample(reference.seats, self.rng.randint(0, sit_out_count))
        return self.session.with_changes({"skipping": reference.skipping})

    def change_dealer(self):
        self.reference_session.dealer = self.rng.choice(self.reference_session.seats)
        return self.session.with_changes({"dealer": self.reference_session.dealer})

    def _restore_reference(self, was_reversed, source_stack, target_stack):
        assert was_reversed == bool(source_stack)
        if was_reversed:
            target_stack.append(self.reference_session)
            self.reference_session = source_stack.pop()

    def _choose_line(self, predicate):
        """Return `(line_number, event)` for the first or a recent line that matches `predicate`."""
        numbered_lines = enumerate(self.reference_session.get_lines(), start=1)
        matches = [(number, event) for number, event in numbered_lines if predicate(event)]
        if not matches:
            return 0, None
        return self.rng.choice(matches[-8:] + matches[:1])

    def _choose_option(self):
        reference = self.reference_session
        setting = self.rng.choice(reference.game.get_settings())
        return {setting.name: self.rng.choice(setting.allowed[:6])}

    def _choose_unseated_name(self):
        reference = self.reference_session
        seated_names = [reference.player_names[player] for player in reference.seats]
        all_names = (*PLAYER_NAMES, "Grete")
        return self.rng.choice([name for name in all_names if name not in seated_names])


def _get_carry_options(game):
    """Return options that enable each of CARRY_SETTING_NAMES that `game` has."""
    return {
        setting.name: setting.allowed[1]
        for setting in game.get_settings()
        if setting.name in CARRY_SETTING_NAMES
    }
