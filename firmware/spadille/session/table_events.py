"""Events other than hands: penalties, changes of players, a change of game.

Each function takes a session and returns the session after the event. With `is_mid_hand`, a change
of seats applies from the next hand, and the current one keeps the players to whom it was dealt.
"""

from spadille.ledger.entry import (
    CLUB_BOX,
    KIND_ADJUSTMENT,
    KIND_MISDEAL,
    KIND_PENALTY,
    KIND_SHARE_OUT,
)
from spadille.session.seating import get_next_dealer, get_play_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.entry import Entry
    from spadille.scoring.facts import Carry
    from spadille.scoring.game import Game
    from spadille.scoring.rules import Rules
    from spadille.session.session import Session
    from spadille.session.table_state import TableFields


def record_misdeal(session: Session, should_advance_dealer: bool) -> Session:
    changes = _build_dealt_field(session, False)
    if should_advance_dealer:
        changes["dealer"] = get_next_dealer(session.game, session.table)
    entry = session.create_entry(KIND_MISDEAL, [session.table.dealer], [0])
    return session.with_changes(changes, entry)


def set_dealer(session: Session, dealer: int) -> Session:
    changes = _build_dealt_field(session, False)
    changes["dealer"] = dealer
    return session.with_changes(changes)


def set_skipping(session: Session, players: list[int]) -> Session:
    """Make `players` sit out the next hand."""
    changes = _build_dealt_field(session, False)
    changes["skipping"] = players
    return session.with_changes(changes)


def record_penalty(session: Session, offender: int, amount: int) -> Session:
    """Make `offender` pay `amount` to the club box if it takes fines, else to each other player."""
    if has_fine_box(session):
        receivers = [CLUB_BOX]
    else:
        receivers = [player for player in session.table.seats if player != offender]
    payments = [-amount * len(receivers)] + [amount] * len(receivers)
    entry = session.create_entry(KIND_PENALTY, [offender] + receivers, payments)
    return session.with_changes({}, entry)


def has_fine_box(session: Session) -> bool:
    """Return whether fines go to the club box."""
    return session.table.money.box_mode != "none"


def record_adjustment(session: Session, payer: int, receiver: int, amount: int) -> Session:
    entry = session.create_entry(KIND_ADJUSTMENT, [payer, receiver], [-amount, amount])
    return session.with_changes({}, entry)


def add_player(
    session: Session, name: str, right_neighbor: int, is_mid_hand: bool = False
) -> Session:
    """Seat `name` to the left of `right_neighbor`. A returning player keeps their id and total."""
    player_names = _append_if_new(session.table.player_names, name)
    seats = session.table.seats.copy()
    seats.insert(seats.index(right_neighbor) + 1, player_names.index(name))
    changes = _build_dealt_field(session, is_mid_hand)
    changes["names"] = player_names
    changes["seats"] = seats
    return session.with_changes(changes)


def remove_player(
    session: Session, player: int, successor_name: str | None = None, is_mid_hand: bool = False
) -> Session:
    """Take `player` off the table. A successor takes over the seat, and the deal if it is due."""
    table = session.table
    # A hand's dealer must stay seated, so the hand is dealt again if the dealer leaves.
    changes = _build_dealt_field(session, is_mid_hand and player != table.dealer)
    changes["skipping"] = []
    seats = table.seats.copy()
    if successor_name is None:
        replacement_dealer = get_next_dealer(session.game, table)
        seats.remove(player)
    else:
        player_names = _append_if_new(table.player_names, successor_name)
        successor = player_names.index(successor_name)
        replacement_dealer = successor
        seats[seats.index(player)] = successor
        changes["names"] = player_names
    changes["seats"] = seats
    # Store the dealer even if unchanged. Otherwise, corruption of the previous hand's record
    # could restore a dealer who has left.
    changes["dealer"] = replacement_dealer if table.dealer == player else table.dealer
    return session.with_changes(changes)


def swap_seats(
    session: Session, first_player: int, second_player: int, is_mid_hand: bool = False
) -> Session:
    """Swap two players. If players sit out in turn, each still deals once in the current round."""
    table = session.table
    replacements = {first_player: second_player, second_player: first_player}
    seats = [replacements.get(player, player) for player in table.seats]
    changes = _build_dealt_field(session, is_mid_hand)
    changes["seats"] = seats
    if len(seats) > session.game.seat_count:
        remaining_count = len(seats) - table.hand_count % len(seats)
        rotation = table.stored_fields.get("rotation")
        past_dealers = rotation[1] if rotation and table.hand_count < rotation[0] else []
        play_order = get_play_order(session.game, table.seats, table.dealer)
        future_dealers = [player for player in play_order if player not in past_dealers]
        past_dealers = [
            player for player in seats if player not in future_dealers[:remaining_count]
        ]
        changes["rotation"] = [table.hand_count + remaining_count, past_dealers]
    return session.with_changes(changes)


def rename_player(session: Session, player: int, name: str) -> Session:
    player_names = session.table.player_names.copy()
    player_names[player] = name
    return session.with_changes({"names": player_names})


def change_game(session: Session, game: Game, rules: Rules) -> Session:
    """Switch to `game` with the same players and totals, and share out the old game's pool.

    An empty pool also gets a share-out entry, because a later correction can make it non-empty.
    """
    table = session.table
    entry = None
    if table.hand_count:
        play_order = get_play_order(session.game, table.seats, table.dealer)
        entry = session.create_entry(KIND_SHARE_OUT, play_order, [])
        settle_share_out(entry, table.carry)
    setup = session.create_setup(game, rules)
    changes = _build_dealt_field(session, False)
    changes["carry"] = {}
    changes["skipping"] = []
    return session.with_changes(changes, entry, setup)


def settle_share_out(entry: Entry, carry: Carry) -> None:
    """Divide the pool in `carry` equally among `entry.players`. The first get any remainder."""
    player_count = len(entry.players)
    share, remainder = divmod(carry.get("pool", 0), player_count)
    entry.payments = [share + 1] * remainder + [share] * (player_count - remainder)
    entry.carry_before = carry


def _build_dealt_field(session: Session, is_mid_hand: bool) -> TableFields:
    """Return the change that keeps the current hand's players, or else lets the seats decide."""
    if is_mid_hand:
        return {"dealt": [session.table.hand_count, session.players, session.deal.dealer]}
    return {"dealt": []} if session.table.stored_fields.get("dealt") else {}


def _append_if_new(player_names: list[str], name: str) -> list[str]:
    if name in player_names:
        return player_names
    return player_names + [name]
