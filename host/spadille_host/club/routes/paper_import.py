"""Uploading, previewing, saving and removing spreadsheets of results that were scored on paper."""

import secrets
from http import HTTPStatus
from urllib.parse import urlencode

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from spadille_host.club.app_context import Upload, get_context
from spadille_host.club.error_messages import add_error_notification
from spadille_host.club.rendering import (
    add_notification,
    get_language,
    redirect_to,
    render_page,
    translate_message,
)
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.paper_import import import_history
from spadille_host.paper_import.ambiguities import AmbiguityError
from spadille_host.paper_import.duplicate_detection import describe_table
from spadille_host.paper_import.preview import ImportPreview, create_name_answers
from spadille_host.paper_import.spreadsheet_reader import MAX_FILE_BYTES, read_limited_bytes
from spadille_host.season.measure import Measure
from spadille_host.season.session_summary import UNSPECIFIED_GAME

blueprint = Blueprint("paper_import", __name__, url_prefix="/paper")


@blueprint.get("/")
def show_index() -> str:
    imports = get_context().load_annotations().imports
    return render_page("import_upload.html", imports=imports, max_file_bytes=MAX_FILE_BYTES)


@blueprint.post("/")
def receive_upload() -> ResponseReturnValue:
    file = request.files["file"]
    upload = Upload(secrets.token_hex(8), file.filename or "", read_limited_bytes(file.stream))
    get_context().uploads.append(upload)
    return redirect_to(".show_preview", upload_id=upload.upload_id)


@blueprint.get("/<upload_id>")
def show_preview(upload_id: str) -> ResponseReturnValue:
    """Show the next question about the upload, or its preview once all are answered.

    The answers are in the query string, so the browser's Back button undoes the last one.
    """
    repository = get_context().load_repository()
    answers = request.args.to_dict()
    try:
        upload = _find_upload(upload_id)
        preview = ImportPreview(repository, upload.file_name, upload.content, answers)
    except AmbiguityError as ambiguity:
        return render_page("import_question.html", ambiguity=ambiguity, answers=answers)
    except UserError as error:
        add_error_notification(error)
        return redirect_to(".show_index")
    if not preview.changes and not preview.warnings:
        add_notification(translate_message("nothing-new"))
        return redirect_to(".show_index")
    game_names = [UNSPECIFIED_GAME, *repository.get_known_game_names()]
    return render_page(
        "import_preview.html",
        preview=preview,
        describe_table=describe_table,
        game_titles={name: repository.get_game_title(name, get_language()) for name in game_names},
        measures=list(Measure),
    )


@blueprint.post("/<upload_id>")
def save_import(upload_id: str) -> ResponseReturnValue:
    context = get_context()
    upload = _find_upload(upload_id)
    form = request.form
    answers = request.args.to_dict() | {"game": form["game"], "measure": form["measure"]}
    name_corrections = dict(zip(form.getlist("unknown_name"), form.getlist("member"), strict=True))
    answers |= create_name_answers(name_corrections)
    try:
        preview = ImportPreview(
            context.load_repository(), upload.file_name, upload.content, answers
        )
        is_saved = preview.save_import(context.ledger_directory)
    except AmbiguityError:
        # The selected game, unit or names made a table resemble a stored one.
        preview_url = url_for(".show_preview", upload_id=upload_id)
        return redirect(f"{preview_url}?{urlencode(answers)}", HTTPStatus.SEE_OTHER)
    add_notification(translate_message("done.imported" if is_saved else "nothing-new"))
    return redirect_to(".show_index")


@blueprint.get("/take-out/<int:import_number>")
def confirm_removal(import_number: int) -> str:
    record = get_context().load_annotations().get_import(import_number)
    return render_page("import_removal.html", record=record)


@blueprint.post("/take-out/<int:import_number>")
def remove_import(import_number: int) -> ResponseReturnValue:
    with get_context().edit_annotations() as annotations:
        record = import_history.remove_import(annotations, import_number)
    add_notification(translate_message("done.taken-out", record.file_name))
    return redirect_to(".show_index")


def _find_upload(upload_id: str) -> Upload:
    for upload in list(get_context().uploads):  # A copy, since another thread may append.
        if upload.upload_id == upload_id:
            return upload
    raise UserError(Message("failed.upload-gone"))
