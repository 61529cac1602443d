"""`spadille import`: add, list and remove results that were scored on paper.

Most imports are inside the functions, so that `--help` and usage errors appear quickly.
"""

import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spadille_host.commands import _options, _prompts, _season
from spadille_host.errors import UserError
from spadille_host.text_table import format_text_table, sanitize_text

if TYPE_CHECKING:
    from spadille_host.paper_import.ambiguities import AmbiguityError
    from spadille_host.paper_import.preview import ImportPreview
    from spadille_host.season.repository import SeasonRepository

_QUESTIONS_WITH_OPTION = ("dates", "decimals", "column", "same-day", "hands")


@click.command("import")
@click.argument(
    "file_path", metavar="[FILE]", type=click.Path(dir_okay=False, path_type=Path), required=False
)
@click.option("--yes", "-y", "assume_yes", is_flag=True, help="Keep what was read without asking.")
@click.option("--game", metavar="GAME", help="What was played.  [default: the club's only game]")
@click.option(
    "--in", "measure", type=_season.MEASURE_CHOICE, help="The totals' unit.  [default: counters]"
)
@click.option(
    "--name",
    "name_pairs",
    nargs=2,
    multiple=True,
    metavar="TYPED MEMBER",
    help="Say who a name is.",
)
@click.option("--date", metavar="DATE", help="The date of totals that have none in the file.")
@click.option("--dates", type=click.Choice(["dmy", "mdy", "ymd"]), help="The order in 03/04/27.")
@click.option("--decimals", type=click.Choice(["comma", "point"]), help="The decimal mark.")
@click.option("--column", metavar="HEADING", help="Which of several columns has the totals.")
@click.option(
    "--same-day",
    type=click.Choice(["replace", "add", "skip"]),
    help="Whether tables that resemble stored ones are corrections, other rounds, or left out.",
)
@click.option(
    "--hands",
    type=click.Choice(["each", "running"]),
    help="Whether a sheet kept hand by hand has each hand's payments, or running totals.",
)
@click.option(
    "--answer",
    "answer_pairs",
    nargs=2,
    multiple=True,
    metavar="QUESTION ANSWER",
    help="Answer a question about one table, row or column.",
)
@click.option("--list", "should_list", is_flag=True, help="List the imports so far.")
@click.option(
    "--take-out", "number_to_remove", type=int, metavar="NUMBER", help="Take an import out again."
)
@_options.ledger_directory_option
def command(
    file_path: Path | None,
    assume_yes: bool,
    name_pairs: tuple[tuple[str, str], ...],
    answer_pairs: tuple[tuple[str, str], ...],
    should_list: bool,
    number_to_remove: int | None,
    ledger_directory: Path,
    **answer_options: str | None,
) -> None:
    """Add tables that were scored on paper to the season.

    FILE is CSV or XLSX, with the columns date, name and total, or with a column for each player or
    date. What was read is shown before it is kept, and whatever the file leaves open is asked.
    """
    requested_actions = [file_path is not None, should_list, number_to_remove is not None]
    if requested_actions.count(True) != 1:
        raise click.UsageError("Give a FILE, or --list, or --take-out.")
    if file_path is not None:
        # The remaining options, from --game to --hands, are the answers for ImportPreview.
        answers = {name.replace("_", "-"): value for name, value in answer_options.items() if value}
        answers.update(answer_pairs)
        _import_file(ledger_directory, file_path, answers, dict(name_pairs), assume_yes)
    elif number_to_remove is not None:
        _remove_import(ledger_directory, number_to_remove)
    else:
        _list_imports(ledger_directory)


def _import_file(
    ledger_directory: Path,
    file_path: Path,
    answers: dict[str, str],
    name_corrections: dict[str, str],
    assume_yes: bool,
) -> None:
    from spadille_host.i18n.message import Message
    from spadille_host.paper_import.spreadsheet_reader import read_limited_bytes

    with file_path.open("rb") as file:
        content = read_limited_bytes(file)

    # These imports are slow, so they come after the check of the file's size.
    from spadille_host.paper_import.preview import create_name_answers
    from spadille_host.season.repository import SeasonRepository

    repository = SeasonRepository(ledger_directory)
    if "game" in answers:
        answers["game"] = _season.resolve_game_name(repository, answers["game"])
    answers |= create_name_answers(name_corrections)
    preview = _build_preview(repository, file_path.name, content, answers)
    _validate_name_corrections(preview, name_corrections)
    _print_preview(preview, name_corrections)

    if preview.changes and not assume_yes:
        if not sys.stdin.isatty():
            raise UserError("Nothing was kept. Give --yes to keep it.")
        if accepted_suggestions := _ask_name_corrections(preview):
            # Under its corrected names, a table may be a duplicate or a correction.
            answers |= create_name_answers(accepted_suggestions)
            previous_changes = preview.changes
            preview = _build_preview(repository, file_path.name, content, answers)
            if preview.changes != previous_changes:
                _print_preview(preview, name_corrections | accepted_suggestions)
        if preview.changes:
            click.confirm("Keep this?", abort=True, err=True)
    import_number = preview.save_import(ledger_directory) if preview.changes else None
    if import_number is None:
        click.echo(Message("nothing-new").translate("en"))
    else:
        click.echo(f"Kept. `spadille import --take-out {import_number}` takes it out again.")


def _build_preview(
    repository: SeasonRepository, file_name: str, content: bytes, answers: dict[str, str]
) -> ImportPreview:
    """Parse `content`, asking the user about each ambiguity and adding the reply to `answers`."""
    from spadille_host.paper_import.ambiguities import AmbiguityError
    from spadille_host.paper_import.preview import ImportPreview

    while True:
        try:
            return ImportPreview(repository, file_name, content, answers)
        except AmbiguityError as ambiguity:
            answers[ambiguity.answer_key] = _ask_about_ambiguity(ambiguity)


def _ask_about_ambiguity(ambiguity: AmbiguityError) -> str:
    """Return the user's answer. Without a terminal, raise UserError naming the option to give."""
    from spadille_host.i18n.message import format_argument

    labels = {
        answer: sanitize_text(str(format_argument(label, "en")))
        for answer, label in ambiguity.choices.items()
    }
    if not sys.stdin.isatty():
        raise UserError(f"{ambiguity.message} {_describe_options(ambiguity, labels)}")
    click.echo(sanitize_text(ambiguity.message), err=True)
    if ambiguity.accepts_date:
        return _ask_date()
    answers_by_label = {label: answer for answer, label in labels.items()}
    return answers_by_label[_prompts.ask_choice("Number", list(answers_by_label), "--answer")]


def _describe_options(ambiguity: AmbiguityError, labels: dict[str, str]) -> str:
    """Return the options that answer `ambiguity`. `labels` maps each answer to its description."""
    single_option = f"--answer {ambiguity.answer_key}"
    if ambiguity.accepts_date:
        return f"Give --date DATE, or for these totals only, {single_option} DATE (or skip)."
    has_own_option = ambiguity.question_id in _QUESTIONS_WITH_OPTION
    option = f"--{ambiguity.question_id}" if has_own_option else single_option
    hints = " or ".join(f"{option} {answer!r} ({label})" for answer, label in labels.items())
    if has_own_option and ambiguity.answer_key != ambiguity.question_id:
        return f"Give {hints}. To answer for this table only, give {single_option} ANSWER."
    return f"Give {hints}."


def _ask_date() -> str:
    """Prompt until the user enters a valid date or "skip"."""
    from spadille_host.paper_import.ambiguities import parse_date_answer

    while True:
        answer = click.prompt("Date, or skip to leave them out", err=True).strip()
        try:
            return answer if answer == "skip" else str(parse_date_answer(answer))
        except UserError as error:
            click.echo(error.message, err=True)


def _validate_name_corrections(preview: ImportPreview, name_corrections: dict[str, str]) -> None:
    from spadille_host.season.player_names import get_name_key

    for name in name_corrections:
        name_key = get_name_key(name)
        if all(get_name_key(result.player_name) != name_key for result in preview.results):
            raise UserError(f"The file has no name {name!r}. Check the first word after --name.")


def _print_preview(preview: ImportPreview, name_corrections: dict[str, str]) -> None:
    if preview.changes:
        _print_new_results(preview)
    _print_remarks(preview, name_corrections)


def _print_new_results(preview: ImportPreview) -> None:
    get_game_title = cache(lambda game_name: preview.repository.get_game_title(game_name, "en"))
    headings = ["Date", "Table", "Name", preview.measure.capitalize(), "Game"]
    rows = [
        (
            result.date,
            result.table_name,
            result.player_name,
            result.total,
            get_game_title(result.game_name),
        )
        for table in preview.new_tables
        for result in table
    ]
    click.echo("\n".join(format_text_table([headings, *rows])))
    click.echo()


def _print_remarks(preview: ImportPreview, name_corrections: dict[str, str]) -> None:
    """Print the counts, the warnings, `name_corrections`, and the names that are still unknown."""
    from spadille_host.i18n.message import Message

    messages = (preview.describe_overlap() if preview.changes else []) + preview.warnings
    lines = [message.translate("en") for message in messages]
    lines += [f"{name} counts as {person}." for name, person in name_corrections.items()]
    for name, suggestion in preview.unknown_names.items():
        line = Message("remark.stranger", name).translate("en")
        if suggestion:
            line += " " + Message("remark.nearest", suggestion).translate("en")
        lines.append(line)
    if lines:
        click.echo("\n".join(map(sanitize_text, lines)))


def _ask_name_corrections(preview: ImportPreview) -> dict[str, str]:
    """Return the suggestions for unknown names that the user accepts."""
    return {
        name: suggestion
        for name, suggestion in preview.unknown_names.items()
        if suggestion and click.confirm(f"Is {name} {suggestion}?", err=True)
    }


def _remove_import(ledger_directory: Path, import_number: int) -> None:
    from spadille_host.paper_import.import_history import remove_import
    from spadille_host.season.annotations import edit_annotations

    with edit_annotations(ledger_directory) as annotations:
        record = remove_import(annotations, import_number)
    result_count = len(record.results)
    click.echo(f"Took out import {import_number}, {record.file_name}. Results: {result_count}.")


def _list_imports(ledger_directory: Path) -> None:
    from spadille_host.season.annotations import load_annotations

    headings = ["Number", "Imported", "File", "Results"]
    rows = [
        [import_number, record.import_date, record.file_name, len(record.results)]
        for import_number, record in load_annotations(ledger_directory).imports.items()
    ]
    click.echo("\n".join(format_text_table([headings, *rows])))
