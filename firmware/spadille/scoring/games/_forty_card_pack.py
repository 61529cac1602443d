"""The card ranking of the Spanish pack: no eights, nines or tens, and low red cards reversed."""

from spadille.scoring.facts import RED_SUITS

# The plain suits, as rows of `Game.get_card_ranking`.
RED_RANKING = ("ranking.red", "K Q J A 2 3 4 5 6 7")
BLACK_RANKING = ("ranking.black", "K Q J 7 6 5 4 3 2")
# Manille, the second-highest trump, is the lowest card of the trump suit.
_MANILLE_BY_TRUMPS = {"clubs": "♣2", "spades": "♠2", "hearts": "♥7", "diamonds": "♦7"}


def get_trump_ranking(trumps: str) -> list[tuple[str, str]]:
    """Return the ranking of all cards when the suit `trumps` is trumps."""
    other_trumps = "A K Q J 2 3 4 5 6" if trumps in RED_SUITS else "K Q J 7 6 5 4 3"
    return [
        ("ranking.matadors", "♠A %s ♣A" % _MANILLE_BY_TRUMPS[trumps]),
        ("ranking.other-trumps", other_trumps),
        RED_RANKING,
        BLACK_RANKING,
    ]
