"""Responses of the club's page, in the club's language: HTML pages and redirects."""

from http import HTTPStatus
from pathlib import Path
from typing import Any

from flask import g, redirect, url_for
from flask.typing import ResponseReturnValue

from spadille_host.club.app_context import Notification, UndoAction, get_context
from spadille_host.i18n.message import Message, MessageArgument, format_argument
from spadille_host.i18n.translator import CLUB_CATALOGS
from spadille_host.reports.jinja_environment import get_environment

_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")


def get_language() -> str:
    """Return the club's language, which is read once for each request."""
    if "language" not in g:
        g.language = get_context().load_language()
    return g.language


def translate_message(message_key: str, *arguments: MessageArgument) -> str:
    return Message(message_key, *arguments).translate(get_language())


def render_page(template_name: str, **variables: object) -> str:
    """Render `template_name` with `variables` and the pending notifications, which it consumes.

    The variable `rejected_fields` holds what the user entered in a form that was just rejected.
    """
    language = get_language()
    notifications = get_context().drain_notifications()
    rejected_fields: dict[str, str] = {}
    for notification in notifications:
        rejected_fields |= notification.rejected_fields
    environment = get_environment(language, _TEMPLATE_DIRECTORY, CLUB_CATALOGS)
    return environment.get_template(template_name).render(
        url_for=url_for,
        format_message=lambda message: format_argument(message, language),
        notifications=notifications,
        rejected_fields=rejected_fields,
        **variables,
    )


def add_notification(
    text: str, is_error: bool = False, undo_action: UndoAction | None = None
) -> None:
    """Show `text` on the next page that is rendered, with a button for `undo_action`."""
    get_context().queue_notification(Notification(text, is_error=is_error, undo_action=undo_action))


def redirect_to(endpoint: str, **url_arguments: Any) -> ResponseReturnValue:
    """Redirect to `endpoint` with a GET request, so that a reload does not repeat a form."""
    return redirect(url_for(endpoint, **url_arguments), HTTPStatus.SEE_OTHER)
