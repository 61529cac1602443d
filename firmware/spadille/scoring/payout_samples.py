"""The sample hands that a game provides for its payout table."""

from collections import namedtuple

from spadille.scoring.facts import merge_dicts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    from spadille.scoring.facts import Facts, Hand

    class SampleRow(NamedTuple):
        """A row's label, a hand that seat 0 won and one that it lost. None is an empty cell."""

        phrase: str
        won_hand: Facts | None
        lost_hand: Facts | None

else:
    SampleRow = namedtuple("SampleRow", ("phrase", "won_hand", "lost_hand"))


def build_sample_row(phrase: str, facts: Hand, results: tuple[str | None, str | None]) -> SampleRow:
    """Return a row in which seat 0 declares a hand with `facts`.

    `results` holds the "result" fact of the won hand and of the lost hand, or None to omit one.
    """
    won_hand, lost_hand = [
        merge_dicts(facts, {"declarer": 0, "result": result}) if result else None
        for result in results
    ]
    return SampleRow(phrase, won_hand, lost_hand)
