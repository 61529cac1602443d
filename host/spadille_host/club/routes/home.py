"""The start page, and its buttons for the language, the desktop shortcut and stopping."""

from flask import Blueprint, make_response, request
from flask.typing import ResponseReturnValue

from spadille.i18n.translator import LANGUAGES
from spadille_host.club.app_context import get_context
from spadille_host.club.error_messages import add_error_notification
from spadille_host.club.rendering import (
    add_notification,
    redirect_to,
    render_page,
    translate_message,
)
from spadille_host.errors import UserError
from spadille_host.i18n.translator import get_translator
from spadille_host.season.repository import SeasonRepository

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def show_index() -> str:
    context = get_context()
    try:
        flagged_session_count = _count_flagged_sessions(context.load_repository())
    except (UserError, OSError) as error:  # The start page must open even if a file is corrupt.
        add_error_notification(error)
        flagged_session_count = 0
    return render_page(
        "home.html",
        flagged_session_count=flagged_session_count,
        language_names={code: get_translator(code).translate("language") for code in LANGUAGES},
        ledger_directory=str(context.ledger_directory),
    )


def _count_flagged_sessions(repository: SeasonRepository) -> int:
    """Count the unreadable ledgers, and the included sessions that have warnings."""
    flagged_sessions = [
        session
        for session in repository.sessions
        if not session.is_excluded and session.find_warnings()
    ]
    return len(repository.read_errors) + len(flagged_sessions)


@blueprint.post("/language")
def set_language() -> ResponseReturnValue:
    get_context().update_config({"language": request.form["language"]})
    return redirect_to(".show_index")


@blueprint.post("/shortcut")
def create_shortcut() -> ResponseReturnValue:
    from spadille_host.club.desktop_shortcut import create_desktop_shortcut  # Pillow loads slowly.

    create_desktop_shortcut(get_context().ledger_directory)
    add_notification(translate_message("done.shortcut"))
    return redirect_to(".show_index")


@blueprint.post("/stop")
def stop_server() -> ResponseReturnValue:
    """Send the final page, and only then let the server stop."""
    response = make_response(render_page("stopped.html"))
    response.call_on_close(get_context().stop_requested.set)
    return response
