"""The season's ranking, the form that filters it, and its downloads."""

from collections.abc import Mapping

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from spadille_host.club.app_context import get_context
from spadille_host.club.downloads import (
    DOWNLOAD_EXTENSIONS,
    resolve_output_format,
    send_attachment,
)
from spadille_host.club.error_messages import add_error_notification
from spadille_host.club.rendering import get_language, redirect_to, render_page, translate_message
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.season.export import render_html_fragment, render_season
from spadille_host.season.filter import RankingMethod, SeasonFilter
from spadille_host.season.measure import Measure
from spadille_host.season.report import SeasonReport
from spadille_host.season.repository import SeasonRepository

blueprint = Blueprint("season", __name__, url_prefix="/season")

_COUNT_LABEL_KEYS = {"best": "how-many-best", "minimum": "minimum"}  # By field name.


@blueprint.get("/")
def show_index() -> str:
    language = get_language()
    repository = get_context().load_repository()
    season_filter = _parse_filter(repository.annotations.season_form)
    try:
        report_html = render_html_fragment(SeasonReport(repository, season_filter, language))
    except UserError as error:  # The form is still shown, so that the user can correct the filter.
        add_error_notification(error)
        report_html = None
    game_names = repository.get_played_game_names()
    return render_page(
        "season_page.html",
        report_html=report_html,
        season_filter=season_filter,
        game_titles={name: repository.get_game_title(name, language) for name in game_names},
        methods=list(RankingMethod),
        measures=_list_selectable_measures(repository, season_filter),
        download_extensions=DOWNLOAD_EXTENSIONS,
    )


@blueprint.post("/")
def save_filter() -> ResponseReturnValue:
    """Validate and store the form, since the user needs the same filter every week."""
    form = request.form.to_dict()
    with get_context().edit_annotations() as annotations:
        if form.get("method") != RankingMethod.BEST:  # The field is hidden, so ignore its content.
            form["best"] = annotations.season_form.get("best", "")
        _parse_filter(form)
        annotations.season_form = form
    return redirect_to(".show_index")


@blueprint.get("/<extension>")
def download_report(extension: str) -> ResponseReturnValue:
    repository = get_context().load_repository()
    season_filter = _parse_filter(repository.annotations.season_form)
    report = SeasonReport(repository, season_filter, get_language())
    content = render_season(report, resolve_output_format(extension))
    return send_attachment(content, f"{translate_message('season')}.{extension}")


def _parse_filter(form: Mapping[str, str]) -> SeasonFilter:
    """Convert `form` to a filter. An empty field takes its default value."""
    filled_fields = {name: value for name, value in form.items() if value}
    try:
        return SeasonFilter.model_validate(filled_fields, by_name=False)
    except ValidationError as error:
        if label_key := _COUNT_LABEL_KEYS.get(str(error.errors()[0]["loc"][0])):
            raise UserError(Message("failed.count", Message(label_key))) from None
        raise UserError(Message("bad.form")) from None


def _list_selectable_measures(
    repository: SeasonRepository, season_filter: SeasonFilter
) -> list[Measure]:
    """Return counters, the selected measure, and each measure in which a session has scores."""
    used_measures = {Measure.COUNTERS, season_filter.measure}
    for session in repository.sessions:
        for game in session.summary.games.values():
            used_measures.update(game.scores)
    return [measure for measure in Measure if measure in used_measures]
