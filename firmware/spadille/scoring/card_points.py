"""Rules shared by the games that card points decide (Schafkopf and Skat): bands and Ramsch.

The fact "took" holds the *band* of card points that the declaring side took. A game has six bands:
`LOSING_BANDS`, two winning bands whose limits differ by game, and `ALL_TRICKS`.
"""

from spadille.scoring.facts import NOBODY
from spadille.scoring.questions import (
    PASSED_ANSWER,
    Answer,
    AnswerGroup,
    build_seat_answers,
    build_value_answers,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.facts import Hand
    from spadille.scoring.game import Deal
    from spadille.scoring.questions import Answers
    from spadille.scoring.validation import HandValidator

LOSING_BANDS = ("no-trick", "30-or-less", "31-60")
ALL_TRICKS = "all-tricks"
# Replaces the band when a contract for all tricks fails, since nobody then counts card points.
LOST_A_TRICK = "lost-a-trick"
_MARGIN_BY_BAND_INDEX = (2, 1, 0, 0, 1, 2)

NO_DECLARER_CONTRACTS = ("passed", "ramsch")
NO_DECLARER_ANSWER = Answer("passed", {"declarer": None})
ALL_PASS_ANSWERS = (
    Answer("thrown-in", PASSED_ANSWER.facts),
    Answer("contract.ramsch", {"contract": "ramsch"}),
)


def get_margin(took: str | None, bands: tuple[str, ...]) -> int:
    """Return 1 if the band `took` makes either side Schneider, 2 if Schwarz, and otherwise 0."""
    if took not in bands:
        return 0
    return _MARGIN_BY_BAND_INDEX[bands.index(took)]


def is_band_won(took: str, bands: tuple[str, ...], promised_margin: int) -> bool:
    """Return whether the band `took` wins by at least `promised_margin` (see `get_margin`)."""
    return took in bands[len(LOSING_BANDS) + promised_margin :]


def build_band_answers(
    bands: tuple[str, ...], needs_all_tricks: bool, extras_key: AnswerGroup | None
) -> Answers:
    """Return the answers for the fact "took", common ones first, with `extras_key` fifth."""
    if needs_all_tricks:
        return build_value_answers("took", (ALL_TRICKS, LOST_A_TRICK)) + [None, None, extras_key]
    lost_schwarz, lost_schneider, lost, won, won_schneider, won_schwarz = bands
    rare_bands = (won_schwarz, lost_schneider, lost_schwarz)
    more_key = AnswerGroup("more", lambda: build_value_answers("took", rare_bands))
    return build_value_answers("took", (won, won_schneider, lost)) + [more_key, extras_key]


def build_ramsch_loser_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the answers for who lost a Ramsch. The fifth key asks who won a Durchmarsch."""
    winner_keys = _build_exclusive_seat_answers("durchmarsch", "loser", deal.seat_count, None)
    durchmarsch_key = AnswerGroup("durchmarsch", winner_keys, "ask.durchmarsch")
    return _build_exclusive_seat_answers("loser", "durchmarsch", deal.seat_count, durchmarsch_key)


def _build_exclusive_seat_answers(
    fact: str, excluded_fact: str, seat_count: int, fifth_key: AnswerGroup | None
) -> Answers:
    """Return answers that set `fact` to a seat and mark `excluded_fact` as absent."""
    keys = build_seat_answers(fact, seat_count, fifth_key)
    for key in keys:
        if isinstance(key, Answer):
            key.facts[excluded_fact] = None
    return keys


def validate_ramsch_loser(validator: HandValidator, can_durchmarsch_win: bool) -> bool:
    """Validate who lost a Ramsch or who took every trick. Return whether the hand has a loser."""
    allowed_winners = None if can_durchmarsch_win else NOBODY
    if validator.validate_fact("durchmarsch", allowed_winners, default=None) is None:
        validator.validate_fact("loser")
        return True
    validator.validate_fact("loser", NOBODY)
    return False
