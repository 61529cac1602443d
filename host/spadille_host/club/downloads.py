"""Reports that the club's page offers as files."""

import io
from http import HTTPStatus

from flask import Response, abort, send_file

from spadille_host.club.rendering import get_language
from spadille_host.reports.formats import get_default_csv_format

DOWNLOAD_EXTENSIONS = ("xlsx", "csv", "html", "json")


def resolve_output_format(extension: str) -> str:
    """Return the report format for the file `extension`. Abort with 404 if it is not offered."""
    if extension not in DOWNLOAD_EXTENSIONS:
        abort(HTTPStatus.NOT_FOUND)
    if extension == "csv":
        return get_default_csv_format(get_language())
    return extension


def send_attachment(content: bytes, file_name: str) -> Response:
    return send_file(io.BytesIO(content), as_attachment=True, download_name=file_name)
