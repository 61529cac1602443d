"""A reference model of a session: a list of events, which is replayed from the start each time.

It shares the games' scoring with the firmware, but none of the session or ledger code.
"""

import copy
from collections import Counter
from dataclasses import dataclass, field

from spadille.ledger.entry import CLUB_BOX
from spadille.scoring.game import Game
from spadille.scoring.validation import InvalidValueError


@dataclass
class HandEvent:
    game: Game
    rules: dict
    players: list[int]
    facts: dict
    is_voided: bool = False


@dataclass
class PaymentEvent:
    """A misdeal, a penalty or an adjustment."""

    amounts_by_player: dict[int, int]
    is_voided: bool = False


@dataclass
class GameChangeEvent:
    pool_recipients: list[int]


@dataclass
class DeclarationEvent:
    """An addition to the carry between two hands, such as a Bock round. It has no line."""

    carry_increments: dict[str, int]


@dataclass
class ReferenceSession:
    game: Game
    rules: dict
    player_names: list[str]
    seats: list[int]
    dealer: int = 0
    skipping: list[int] = field(default_factory=list)
    events: list = field(default_factory=list)
    # After a swap of seats: the hand count at which the round ends, and who has dealt in it.
    round_end: int = 0
    past_dealers: tuple[int, ...] = ()

    def copy(self):
        clone = copy.copy(self)
        clone.player_names = self.player_names.copy()
        clone.seats = self.seats.copy()
        clone.events = [copy.copy(event) for event in self.events]
        return clone

    def get_lines(self):
        """Return the events that have a line on the score sheet."""
        return [event for event in self.events if not isinstance(event, DeclarationEvent)]

    def get_hands(self):
        return [event for event in self.events if isinstance(event, HandEvent)]

    def get_play_order(self):
        """Return the seated players in the direction of play, starting with the dealer."""
        seats = self.seats if self.game.is_clockwise else self.seats[::-1]
        dealer_index = seats.index(self.dealer)
        return seats[dealer_index:] + seats[:dealer_index]

    def get_next_dealer(self):
        later_players = self.get_play_order()[1:]
        if len(self.get_hands()) + 1 >= self.round_end:
            return later_players[0]
        return min(later_players, key=self.past_dealers.__contains__)

    def swap_seats(self, first_index, second_index):
        seats = self.seats
        if len(seats) > self.game.seat_count:
            hand_count = len(self.get_hands())
            past_dealers = self.past_dealers if hand_count < self.round_end else ()
            self.round_end = (hand_count // len(seats) + 1) * len(seats)
            waiting = [player for player in self.get_play_order() if player not in past_dealers]
            self.past_dealers = tuple(set(seats) - set(waiting[: self.round_end - hand_count]))
        seats[first_index], seats[second_index] = seats[second_index], seats[first_index]

    def get_players(self):
        """Return the active players of the next hand, followed by those who sit out."""
        sit_out_count = len(self.seats) - self.game.seat_count
        sitting_out = self.skipping.copy()
        if sit_out_count:
            for offset in self.game.get_sit_out_offsets(len(self.seats)):
                player = self.get_play_order()[offset]
                if len(sitting_out) < sit_out_count and player not in sitting_out:
                    sitting_out.append(player)
        return [player for player in self.seats if player not in sitting_out] + sitting_out

    def play_hand(self, facts):
        next_dealer = self.get_next_dealer()
        self.events.append(HandEvent(self.game, self.rules, self.get_players(), facts))
        self.dealer = next_dealer
        self.skipping = []

    def record_penalty(self, offender, amount, is_paid_to_box):
        receivers = [player for player in self.seats if player != offender]
        if is_paid_to_box:
            receivers = [CLUB_BOX]
        amounts = dict.fromkeys(receivers, amount) | {offender: -amount * len(receivers)}
        self.events.append(PaymentEvent(amounts))

    def register_player(self, name):
        """Return the player id of `name`, and add the name if it is new."""
        if name not in self.player_names:
            self.player_names.append(name)
        return self.player_names.index(name)

    def remove_player(self, player, successor_name):
        if successor_name:
            replacement_dealer = self.register_player(successor_name)
            self.seats[self.seats.index(player)] = replacement_dealer
        else:
            replacement_dealer = self.get_next_dealer()
            self.seats.remove(player)
        if self.dealer == player:
            self.dealer = replacement_dealer
        self.skipping = []

    def change_game(self, game, rules):
        if self.get_hands():
            self.events.append(GameChangeEvent(self.get_play_order()))
        else:
            self.events = self.get_lines()  # The old game's declarations no longer apply.
        self.game = game
        self.rules = rules
        self.skipping = []

    def change_rules_throughout(self, options, first_hand_number):
        """Apply `options` from `first_hand_number` on. Return the number of forbidden hands."""
        self.rules = self.rules | options
        incompatible_count = 0
        for hand in self.get_hands()[first_hand_number - 1 :]:
            if hand.game.name != self.game.name:
                continue
            rules = hand.rules | options
            try:
                hand.facts = self.game.complete_hand(hand.facts, rules)
                hand.rules = rules
            except InvalidValueError:
                if not hand.is_voided:
                    incompatible_count += 1
        return incompatible_count

    def replay_events(self):
        """Return the non-zero totals by player id, and the final carry."""
        totals = Counter()
        carry = {}
        for event in self.events:
            match event:
                case DeclarationEvent(carry_increments):
                    carry = carry | {
                        key: carry.get(key, 0) + increment
                        for key, increment in carry_increments.items()
                    }
                case GameChangeEvent(pool_recipients):
                    # From the last recipient to the first, each takes a rounded-down share.
                    remaining_pool = carry.get("pool", 0)
                    for index, player in reversed(list(enumerate(pool_recipients))):
                        share = remaining_pool // (index + 1)
                        totals[player] += share
                        remaining_pool -= share
                    carry = {}
                case PaymentEvent(is_voided=False):
                    totals.update(event.amounts_by_player)
                case HandEvent(is_voided=False):
                    outcome = event.game.settle_hand(event.facts, event.rules, carry)
                    totals.update(dict(zip(event.players, outcome.payments, strict=False)))
                    carry = outcome.carry
        return {player: total for player, total in totals.items() if total}, carry
