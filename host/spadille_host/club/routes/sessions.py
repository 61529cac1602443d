"""The list of sessions ("evenings" to the user), and each one's page, files and annotations."""

import datetime
from http import HTTPStatus

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue

from spadille_host.club.app_context import get_context
from spadille_host.club.downloads import (
    DOWNLOAD_EXTENSIONS,
    resolve_output_format,
    send_attachment,
)
from spadille_host.club.forms import get_changed_fields
from spadille_host.club.rendering import (
    add_notification,
    get_language,
    redirect_to,
    render_page,
    translate_message,
)
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.reports.export import build_file_name
from spadille_host.reports.formats import render_report
from spadille_host.reports.html_writer import TEMPLATE_HELPERS
from spadille_host.reports.score_sheet import ScoreSheet, read_score_sheet
from spadille_host.season.player_names import get_name_key
from spadille_host.season.repository import SeasonRepository, SeasonSession

blueprint = Blueprint("sessions", __name__, url_prefix="/evenings")


@blueprint.get("/")
def show_index() -> str:
    return render_page("session_list.html", repository=get_context().load_repository())


@blueprint.get("/<session_id>")
def show_session(session_id: str) -> str:
    repository = get_context().load_repository()
    session = repository.find_session(session_id)
    return render_page(
        "session_page.html",
        repository=repository,
        session=session,
        sheet=_load_score_sheet(repository, session),
        download_extensions=DOWNLOAD_EXTENSIONS,
        **TEMPLATE_HELPERS,
    )


@blueprint.get("/<session_id>/file/<extension>")
def download_report(session_id: str, extension: str) -> ResponseReturnValue:
    repository = get_context().load_repository()
    sheet = _load_score_sheet(repository, repository.find_session(session_id))
    if sheet is None:
        abort(HTTPStatus.NOT_FOUND)
    content = render_report([sheet], resolve_output_format(extension))
    return send_attachment(content, f"{build_file_name(sheet)}.{extension}")


def _load_score_sheet(repository: SeasonRepository, session: SeasonSession) -> ScoreSheet | None:
    """Read `session`'s ledger with the annotated names and date. An imported one has no ledger."""
    ledger_path = session.summary.ledger_path
    if ledger_path is None:
        return None
    names_by_player_id = {
        player_id: repository.annotations.resolve_person(session.root_id, recorded_name)
        for player_id, recorded_name in enumerate(session.summary.player_names)
    }
    sheet = read_score_sheet(ledger_path, get_language(), names_by_player_id, session.date)
    if sheet and session.is_excluded:
        sheet.warnings.insert(0, translate_message("left-out.notice"))
    return sheet


@blueprint.get("/<session_id>/notes")
def show_annotations_form(session_id: str) -> str:
    repository = get_context().load_repository()
    session = repository.find_session(session_id)
    overrides = repository.annotations.name_overrides.get(session.root_id, {})
    people_by_recorded_name = {
        recorded_name: overrides.get(get_name_key(recorded_name), "")
        for recorded_name in session.summary.player_names
    }
    return render_page(
        "session_annotations.html",
        session=session,
        people_by_recorded_name=people_by_recorded_name,
        known_people=repository.people,
    )


@blueprint.post("/<session_id>/notes")
def save_annotations(session_id: str) -> ResponseReturnValue:
    context = get_context()
    session = context.load_repository().find_session(session_id)
    changed_fields = get_changed_fields()
    is_date_cleared = changed_fields.get("date") == ""
    with context.edit_annotations() as annotations:
        if is_date_cleared and session.date and session.root_id not in annotations.date_overrides:
            raise UserError(Message("failed.recorded-date", session.date))
        if "date" in changed_fields:
            annotations.set_date(session.root_id, _parse_optional_date(changed_fields["date"]))
        if "counts" in changed_fields:
            is_excluded = changed_fields["counts"] == "false"
            annotations.set_excluded(session.session_id, is_excluded)
        for recorded_name in session.summary.player_names:
            person = changed_fields.get(f"player.{recorded_name}")
            if person is not None:
                annotations.set_person(session.root_id, recorded_name, person)
    if is_date_cleared and (date := context.load_repository().find_session(session_id).date):
        add_notification(translate_message("done.recorded-date", date))
    else:
        add_notification(translate_message("done.saved"))
    return redirect_to(".show_session", session_id=session.session_id)


def _parse_optional_date(raw_value: str) -> datetime.date | None:
    if not raw_value:
        return None
    try:
        return datetime.date.fromisoformat(raw_value)
    except ValueError:
        raise UserError(Message("bad.form")) from None
