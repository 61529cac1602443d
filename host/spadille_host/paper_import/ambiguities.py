"""Questions to the user about a file that can be read in several ways. Nothing is guessed."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from spadille_host.errors import UserError
from spadille_host.i18n.formatting import Cell
from spadille_host.i18n.message import Message, MessageArgument
from spadille_host.input_matching import describe_value
from spadille_host.paper_import.cell_parsers import ANY_CONVENTION, RawCell, parse_date_candidates

# Maps an answer key to the user's answer. A question's id, such as "same-day", is the key for the
# whole file. With a subject's id appended, as in "same-day.2", it is the key for one table or row.
type Answers = Mapping[str, str]

DATE_QUESTION_ID = "date"  # Its answer may be any date, besides its choices.

_MAX_VERBATIM_LENGTH = 39


class AmbiguityError(UserError):
    """A question that the user must answer before the file can be read.

    `choices` maps each valid answer to its label. The caller stores the selected answer under
    `answer_key` in its `Answers`, and reads the file again.
    """

    def __init__(
        self,
        question_id: str,
        choices: Mapping[str, MessageArgument],
        *message_arguments: MessageArgument,
        subject_id: str = "",
    ) -> None:
        super().__init__(Message(f"ask.{question_id}", *message_arguments))
        self.question_id = question_id
        self.answer_key = f"{question_id}.{subject_id}" if subject_id else question_id
        self.choices = choices

    @property
    def accepts_date(self) -> bool:
        return self.question_id == DATE_QUESTION_ID


def resolve_question(
    answers: Answers,
    question_id: str,
    subject_id: str,
    choices: Mapping[str, MessageArgument],
    *message_arguments: MessageArgument,
) -> str:
    """Return the answer for `subject_id`, or else for the file. Raise AmbiguityError if none."""
    answer = answers.get(f"{question_id}.{subject_id}") or answers.get(question_id, "")
    if answer not in choices:
        raise AmbiguityError(question_id, choices, *message_arguments, subject_id=subject_id)
    return answer


def resolve_date_question(
    answers: Answers, subject_id: str, location: Message, use_file_answer: bool = True
) -> datetime.date | None:
    """Return the date that the user gave the totals at `location`, or None to leave them out."""
    answer = answers.get(f"{DATE_QUESTION_ID}.{subject_id}")
    if not answer and use_file_answer:
        answer = answers.get(DATE_QUESTION_ID)
    if not answer:
        choices = {"skip": Message("date.skip")}
        raise AmbiguityError(DATE_QUESTION_ID, choices, location, subject_id=subject_id)
    return None if answer == "skip" else parse_date_answer(answer)


def parse_date_answer(answer: str) -> datetime.date:
    """Return the date `answer`. Raise UserError if it is invalid or ambiguous."""
    dates = set(parse_date_candidates(answer).values())
    if len(dates) != 1:
        raise UserError(Message("bad.dates", Message("column.date"), describe_cell(answer)))
    return dates.pop()


def create_column_parser[Value: Cell](
    question_id: str,
    cells_with_locations: Iterable[tuple[RawCell, Message]],
    parse_candidates: Callable[[RawCell], Mapping[str, Value]],
    answers: Answers,
) -> Callable[[RawCell], Value]:
    """Return a function that parses a cell by the convention that fits the whole column.

    `parse_candidates` is one of the `cell_parsers`. Raise UserError if no convention fits all
    cells, and AmbiguityError if several fit and give different values.
    """
    parse_candidates = cache(parse_candidates)
    conventions = [answers[question_id]] if answers.get(question_id) else []
    convention_dependent_cells: dict[RawCell, Message] = {}
    for cell, location in cells_with_locations:
        candidates = parse_candidates(cell)
        if ANY_CONVENTION in candidates or cell in convention_dependent_cells:
            continue
        if not candidates:
            raise UserError(Message(f"bad.{question_id}", location, describe_cell(cell)))
        conventions = [name for name in conventions or candidates if name in candidates]
        if not conventions:
            raise UserError(Message(f"bad.mixed-{question_id}", location, describe_cell(cell)))
        convention_dependent_cells[cell] = location

    for cell, location in convention_dependent_cells.items():
        choices = {convention: parse_candidates(cell)[convention] for convention in conventions}
        if len(set(choices.values())) > 1:
            raise AmbiguityError(question_id, choices, location, describe_cell(cell))

    @cache
    def parse_cell(cell: RawCell) -> Value:
        candidates = parse_candidates(cell)
        if ANY_CONVENTION in candidates:
            return candidates[ANY_CONVENTION]
        return candidates[conventions[0]]

    return parse_cell


def describe_cell(cell: RawCell) -> str:
    """Return `cell` as short, single-line text for a message."""
    text = str(cell)
    if text.isprintable() and len(text) <= _MAX_VERBATIM_LENGTH:
        return text
    return describe_value(text)
