"""Skærvindsel with the older pack of 36 cards: nine tricks, and the same contracts and prices."""

from spadille.scoring.games.skaervindsel import Skaervindsel


class Skaervindsel36(Skaervindsel):
    name = "skaervindsel-36"
    trick_count = 9
    low_trump_cards = "10 9 8 6"
    plain_cards = "A K Q 10 9 8 7 6"


GAME = Skaervindsel36()
