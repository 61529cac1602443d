"""`spadille score --batch`: one result for each line of JSON that describes a hand."""

import json
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, NotRequired, TypedDict

from spadille.i18n.translator import Translator
from spadille.scoring.game import Game
from spadille_host.config import Config
from spadille_host.config.loader import include_example
from spadille_host.errors import UserError
from spadille_host.i18n.translator import get_translator
from spadille_host.input_matching import describe_value
from spadille_host.reports.transfer_text import TransferJson, encode_transfer
from spadille_host.score.hand_scoring import ScoredHand, score_hand

if TYPE_CHECKING:
    from spadille.scoring.facts import Facts
    from spadille.scoring.rules import Options

MAX_LINE_BYTES = 64 * 1024


class HandRequest(NamedTuple):
    """One input line. `score_hand` validates the values."""

    game_name: str
    facts: Facts
    options: Options
    pool: object


class HandResult(TypedDict):
    """The output line for a valid hand."""

    payments: list[int]
    pool: int
    reasons: list[str]
    transfers: list[TransferJson]
    points: NotRequired[list[int]]


class ErrorResult(TypedDict):
    """The output line for an invalid hand."""

    error: str


def score_lines(
    batch_file: BinaryIO, config: Config, language: str
) -> Iterator[HandResult | ErrorResult]:
    """Yield a result for each non-blank line. Raise UserError if the file is not lines of text."""

    @cache
    def load_game_and_translator(game_name: str) -> tuple[Game, Translator]:
        game = include_example(config, game_name).load_game(game_name)
        return game, get_translator(language, game=game)

    for line_number, line in _read_lines(batch_file):
        try:
            request = _parse_request(line)
            game, translator = load_game_and_translator(request.game_name)
            options = config.get_game_options(game.name) | request.options
            scored_hand = score_hand(game, request.facts, options, request.pool)
        except UserError as error:
            yield ErrorResult(error=f"Line {line_number}: {error.message}")
        else:
            yield _build_result(scored_hand, translator)


def _read_lines(batch_file: BinaryIO) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each non-blank line."""
    raw_lines = iter(lambda: batch_file.readline(MAX_LINE_BYTES + 1), b"")
    for line_number, raw_line in enumerate(raw_lines, 1):
        if len(raw_line) > MAX_LINE_BYTES:
            raise UserError(
                f"Line {line_number} is over 64 KB: the file must hold one hand a line."
            )
        if b"\0" in raw_line:  # as in UTF-16
            raise UserError(f"Line {line_number} is not UTF-8 text: save the file as UTF-8.")
        if line := raw_line.decode("utf-8-sig", "replace").strip():
            yield line_number, line


def _parse_request(line: str) -> HandRequest:
    try:
        document = json.loads(line, object_pairs_hook=_build_object, parse_float=_parse_number)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
        raise UserError(f"This is not JSON ({cause}): write one whole hand a line.") from None
    match document:
        case {"game": str(game_name), "facts": dict(facts)}:
            options = document.get("options") or {}
            if isinstance(options, dict):
                return HandRequest(game_name, facts, options, document.get("pool", 0))
    raise UserError('Write a hand as {"game": "…", "facts": {…}}, with any "options" as {…}.')


def _parse_number(text: str) -> int | float:
    """Parse a JSON float. A whole number becomes an int, since spreadsheets write 2 as 2.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object from `pairs`, and reject a repeated key."""
    values = {}
    for name, value in pairs:
        if name in values:
            raise UserError(f"{describe_value(name)} is given twice: give it once.")
        values[name] = value
    return values


def _build_result(scored_hand: ScoredHand, translator: Translator) -> HandResult:
    outcome = scored_hand.outcome
    seat_names = [f"seat {seat}" for seat in range(len(outcome.payments))]
    reason_texts = {
        reason: translator.translate_phrase(reason, seat_names, "reason.")
        for reason in outcome.reasons
    }
    result = HandResult(
        payments=outcome.payments,
        pool=outcome.carry.get("pool", 0),
        reasons=[reason_texts[reason] for reason in outcome.reasons],
        transfers=[
            encode_transfer(
                transfer._replace(reasons=[reason_texts[reason] for reason in transfer.reasons])
            )
            for transfer in scored_hand.transfers
        ],
    )
    if outcome.points is not None:
        result["points"] = outcome.points
    return result
