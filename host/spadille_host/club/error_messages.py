"""Conversion of any exception into one line in the club's language, with its remedy."""

import errno
import logging
from http import HTTPStatus

from flask import request
from werkzeug.exceptions import HTTPException

from spadille_host.club.app_context import Notification, get_context
from spadille_host.club.rendering import get_language, translate_message
from spadille_host.errors import UserError
from spadille_host.usb.device_client import NoFirmwareError
from spadille_host.usb.ports import NoDeviceError

_logger = logging.getLogger(__name__)

_MESSAGE_KEYS_BY_ERRNO = {
    errno.ENOSPC: "failed.disk-full",
    errno.EDQUOT: "failed.disk-full",
    errno.EACCES: "failed.file-permission",
    errno.EPERM: "failed.file-permission",
    errno.EROFS: "failed.file-permission",
    errno.ENOENT: "failed.file-missing",
}


def add_error_notification(error: Exception) -> None:
    """Show `error` on the next page."""
    get_context().queue_notification(build_error_notification(error))


def build_error_notification(error: Exception) -> Notification:
    detail = ""
    match error:
        # The commands' remedies for these two errors differ from the page's.
        case NoDeviceError():
            text = translate_message("failed.no-device")
        case NoFirmwareError():
            text = translate_message("failed.no-firmware")
        case UserError():
            text = error.translate(get_language())
        case HTTPException(code=HTTPStatus.CONTENT_TOO_LARGE):
            text = translate_message("bad.size")
        case HTTPException(code=HTTPStatus.NOT_FOUND | HTTPStatus.METHOD_NOT_ALLOWED):
            text = translate_message("failed.no-page")
        case HTTPException():
            text = translate_message("bad.form")
        case OSError():
            message_key = _MESSAGE_KEYS_BY_ERRNO.get(error.errno or 0, "failed.file")
            path = error.filename or get_context().ledger_directory
            text = translate_message(message_key, str(path))
        case _:
            _logger.error("%s failed", request.path, exc_info=error)
            text = translate_message("failed.unexpected")
            detail = repr(error)
    return Notification(text, detail, is_error=True)
