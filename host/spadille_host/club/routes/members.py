"""The member list, and the merging of two spellings into one person."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from spadille_host.club.app_context import UndoAction, get_context
from spadille_host.club.rendering import (
    add_notification,
    redirect_to,
    render_page,
    translate_message,
)
from spadille_host.config.field_validation import ConfigField, ConfigValidationError
from spadille_host.config.text_validation import MAX_PLAYER_NAME_LENGTH, parse_player_name
from spadille_host.config.validation import MAX_MEMBER_COUNT
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.season.player_names import get_name_key

blueprint = Blueprint("members", __name__, url_prefix="/members")


@blueprint.get("/")
def show_index() -> str:
    repository = get_context().load_repository()
    members = repository.config.get_members()
    guests = [person for person in repository.people if person not in members]
    return render_page("members.html", members=members, guests=guests)


@blueprint.post("/add")
def add_member() -> ResponseReturnValue:
    """Insert the form's name. The undo of a removal also gives its former `index`."""
    try:
        name = parse_player_name(ConfigField(request.form["name"]))
    except ConfigValidationError:
        raise UserError(Message("failed.member-name", MAX_PLAYER_NAME_LENGTH)) from None
    name_key = get_name_key(name)
    context = get_context()
    with context.lock_directory():
        members = list(context.load_config().get_members())
        member_keys = [get_name_key(member) for member in members]
        if name_key in member_keys:
            raise UserError(Message("failed.member-twice", name))
        if len(members) >= MAX_MEMBER_COUNT:
            raise UserError(Message("failed.members-full", MAX_MEMBER_COUNT))
        # A sorted list stays sorted, and one that the user ordered in the file is not reordered.
        sorted_index = sum(member_key < name_key for member_key in member_keys)
        members.insert(request.form.get("index", sorted_index, int), name)
        context.update_config({"club": members})
    add_notification(translate_message("done.added", name))
    return redirect_to(".show_index")


@blueprint.post("/remove")
def remove_member() -> ResponseReturnValue:
    name = request.form["name"]
    context = get_context()
    with context.lock_directory():
        members = context.load_config().get_members()
        undo_action = None
        if name in members:  # Another browser tab may have removed it.
            context.update_config({"club": [member for member in members if member != name]})
            undo_fields = {"name": name, "index": str(members.index(name))}
            undo_action = UndoAction(url_for(".add_member"), undo_fields)
    add_notification(translate_message("done.removed", name), undo_action=undo_action)
    return redirect_to(".show_index")


@blueprint.get("/spellings")
def show_spellings() -> str:
    repository = get_context().load_repository()
    merges = repository.annotations.spelling_merges.values()
    return render_page("spellings.html", people=repository.people, merges=merges)


@blueprint.post("/spellings")
def merge_spelling() -> ResponseReturnValue:
    with get_context().edit_annotations() as annotations:
        annotations.merge_spelling(request.form["spelling"], request.form["person"])
    add_notification(translate_message("done.saved"))
    return redirect_to(".show_spellings")


@blueprint.post("/spellings/undo")
def unmerge_spelling() -> ResponseReturnValue:
    with get_context().edit_annotations() as annotations:
        annotations.unmerge_spelling(request.form["spelling"])
    add_notification(translate_message("done.saved"))
    return redirect_to(".show_spellings")
