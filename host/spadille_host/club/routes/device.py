"""The actions that use the device: fetching sessions, sending settings and updating firmware."""

from typing import NoReturn

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from spadille import VERSION
from spadille_host import usb
from spadille_host.club.app_context import get_context
from spadille_host.club.config_push import ConfigConflictError, ConfigSource, push_club_config
from spadille_host.club.rendering import (
    add_notification,
    redirect_to,
    render_page,
    translate_message,
)
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message

blueprint = Blueprint("device", __name__, url_prefix="/device")


@blueprint.get("/")
def show_index() -> str:
    return render_page("device.html", firmware_version=VERSION)


@blueprint.post("/fetch")
def fetch_sessions() -> ResponseReturnValue:
    context = get_context()
    with context.connect_device() as device:
        result = usb.fetch_sessions(device, context.ledger_directory)
        if not (result.new_ids or result.grown_ids or result.unchanged_ids):
            device.require_firmware()  # Otherwise the page would report "nothing new".
    fetched_count = len(result.new_ids) + len(result.grown_ids)
    message_key = "done.fetched" if fetched_count else "done.nothing-fetched"
    add_notification(translate_message(message_key, fetched_count))
    _add_fetch_notices(result)
    return redirect_to("sessions.show_index")


def _add_fetch_notices(result: usb.FetchResult) -> None:
    for notice in result.notices:
        add_notification(translate_message("plain", notice), is_error=True)


@blueprint.post("/send")
def send_config() -> ResponseReturnValue:
    context = get_context()
    preferred_source = request.form.get("winner")
    try:
        with context.connect_device() as device:
            push_club_config(context, device, preferred_source)
    except ConfigConflictError as conflict:
        context.config_differences = conflict.differences
        return redirect_to(".show_conflict", conflicting_source=conflict.conflicting_source)
    context.config_differences = []
    has_exceptions = preferred_source == ConfigSource.DEVICE_KEYPAD
    message_key = "done.sent-with-exceptions" if has_exceptions else "done.sent"
    add_notification(translate_message(message_key))
    return redirect_to("home.show_index")


@blueprint.get("/send/<any(theirs, keys):conflicting_source>")
def show_conflict(conflicting_source: str) -> ResponseReturnValue:
    """Ask whether the settings from `conflicting_source` or the club's should apply."""
    differences = get_context().config_differences
    if not differences:  # The question has been answered.
        return redirect_to(".show_index")
    sources = (conflicting_source, ConfigSource.CLUB_FILE)
    return render_page("config_conflict.html", sources=sources, differences=differences)


@blueprint.post("/update")
def update_firmware() -> ResponseReturnValue:
    context = get_context()
    with context.connect_device() as device:
        _add_fetch_notices(usb.fetch_sessions(device, context.ledger_directory))
        usb.install_firmware(device, context.ledger_directory, confirm=_reject_overwrite)
    add_notification(translate_message("done.updated", VERSION))
    return redirect_to(".show_index")


def _reject_overwrite(question: str) -> NoReturn:
    """Abort the installation, which asks `question` only if the device holds another program."""
    raise UserError(Message("failed.other-program"))
