"""Who deals, who plays and who sits out. The list of seats runs clockwise."""

from spadille.scoring.game import Deal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.game import Game
    from spadille.scoring.rules import Rules
    from spadille.session.table_state import TableState

MAX_SEATED_PLAYERS = 6
MAX_SESSION_PLAYERS = 10  # Including the players who have left.


def get_play_order(game: Game, seats: list[int], dealer: int) -> list[int]:
    """Return the player ids in `seats` in the direction of play, starting with `dealer`."""
    direction = 1 if game.is_clockwise else -1
    dealer_index = seats.index(dealer)
    return [seats[(dealer_index + direction * turn) % len(seats)] for turn in range(len(seats))]


def get_next_dealer(game: Game, table: TableState) -> int:
    """Return the player who deals after `table.dealer`."""
    later_players = get_play_order(game, table.seats, table.dealer)[1:]
    # After a swap of seats, those who have dealt in this round do not deal again until it ends.
    rotation = table.stored_fields.get("rotation")
    if rotation and table.hand_count + 1 < rotation[0]:
        for player in later_players:
            if player not in rotation[1]:
                return player
    return later_players[0]


def create_deal(game: Game, rules: Rules, table: TableState) -> tuple[list[int], Deal]:
    """Return the player ids, active players first, and the next `Deal` for `table`."""
    dealt = table.stored_fields.get("dealt")
    if dealt and dealt[0] == table.hand_count:  # The seats changed after this hand was dealt.
        _, players, rearhand_seat = dealt
        sit_out_count = len(players) - game.seat_count
        return players, Deal(game, rules, table.carry, rearhand_seat, sit_out_count)
    play_order = get_play_order(game, table.seats, table.dealer)
    sitting_out = _select_sitting_out(game, play_order, table.skipping)
    active_players = [player for player in table.seats if player not in sitting_out]
    # Deal.dealer is rearhand's seat, which differs from table.dealer if the dealer sits out.
    from_forehand = play_order[1:] + play_order[:1]
    rearhand = [player for player in from_forehand if player in active_players][-1]
    sit_out_count = len(play_order) - game.seat_count
    deal = Deal(game, rules, table.carry, active_players.index(rearhand), sit_out_count)
    return active_players + sitting_out, deal


def _select_sitting_out(game: Game, play_order: list[int], skipping: list[int]) -> list[int]:
    """Return the players without cards: those in `skipping` first, then by rotation."""
    sit_out_count = len(play_order) - game.seat_count
    if sit_out_count == 0:
        return []
    by_rotation = [play_order[offset] for offset in game.get_sit_out_offsets(len(play_order))]
    candidates = skipping + [player for player in by_rotation if player not in skipping]
    return candidates[:sit_out_count]
