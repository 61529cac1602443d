"""The WSGI application behind `spadille club`: its routes, access control and error handler."""

from http import HTTPStatus
from wsgiref.types import WSGIApplication

from flask import Flask, Request, Response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden, HTTPException, SecurityError
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from spadille_host.club.app_context import CONTEXT_CONFIG_KEY, AppContext, get_context
from spadille_host.club.error_messages import build_error_notification
from spadille_host.club.rendering import render_page
from spadille_host.club.routes import device, home, members, paper_import, rules, season, sessions
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.paper_import.spreadsheet_reader import MAX_FILE_BYTES, MEGABYTE
from spadille_host.web_security import restrict_to_same_origin

_MAX_REQUEST_BYTES = MAX_FILE_BYTES + MEGABYTE  # An upload plus its multipart encoding.


def create_app(context: AppContext, access_token: str) -> WSGIApplication:
    """Create the application, which answers only URLs whose path starts with `access_token`.

    The token is not a cookie, because browsers send a host's cookies to all of its ports.
    """
    app = Flask(__name__)
    app.config[CONTEXT_CONFIG_KEY] = context
    app.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST_BYTES
    restrict_to_same_origin(app)
    for route_module in (home, season, sessions, members, rules, paper_import, device):
        app.register_blueprint(route_module.blueprint)
    app.register_error_handler(Exception, _handle_error)

    @Request.application
    def reject_missing_token(_: object) -> Response:
        text = Message("failed.no-token").translate(context.load_language())
        return Response(text, HTTPStatus.FORBIDDEN, mimetype="text/plain")

    return DispatcherMiddleware(reject_missing_token, {f"/{access_token}": app})


def _handle_error(error: Exception) -> ResponseReturnValue:
    """Show `error` on the page of the form that caused it, or else on an otherwise empty page."""
    if isinstance(error, Forbidden | SecurityError):
        return error  # A rejected Origin or Host must not get a page, whose links hold the token.
    notification = build_error_notification(error)
    referrer = request.referrer or ""
    is_form_submission = request.method == "POST" and referrer.startswith(request.root_url)
    if is_form_submission and not isinstance(error, HTTPException):  # Its form may be unreadable.
        notification.rejected_fields = request.form.to_dict()
    get_context().queue_notification(notification)
    if is_form_submission:
        return redirect(referrer, HTTPStatus.SEE_OTHER)
    return render_page("layout.html"), _get_status_code(error)


def _get_status_code(error: Exception) -> int:
    if isinstance(error, HTTPException) and error.code:
        return error.code
    if isinstance(error, UserError):
        return HTTPStatus.BAD_REQUEST
    return HTTPStatus.INTERNAL_SERVER_ERROR
