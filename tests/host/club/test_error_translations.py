"""Tests that every error that the club's page can show is translated and has its own remedy."""

import ast
import errno
import html
import importlib.util
from pathlib import Path

import grimp
import pytest

from spadille_host.club import app_context
from spadille_host.i18n.catalogs import load_messages
from spadille_host.i18n.translator import CLUB_CATALOGS, get_translator
from support.club_client import BASE_URL

# The modules and top-level definitions whose English text the page never shows.
ENGLISH_ONLY_SCOPES = (
    "firmware_build",  # Its errors are for whoever edits the firmware or flashes a new Pico.
    "evening",  # The repository replaces its errors with "notice.unreadable".
    "config.editor.add_example_game",  # Only a command calls it.
    "recovery.scan.read_image_file",  # Only a command calls it.
    "usb.config_sync.save_pulled_config",  # The page always confirms.
    "usb.install._confirm_replacement",  # The page's callback raises its own error.
    "usb.ports.NoDeviceError",  # The page has its own text for these two.
    "usb.device_client.NoFirmwareError",
)
TEXT_FUNCTION_NAMES = ("add_notification", "raise_error", "raise_unexpected_value")
KEY_FUNCTION_NAMES = ("Message", "translate_message")


def is_plain_text(node, text_variable_names=()):
    """Return whether the expression `node` builds a string instead of a `Message`."""
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            return True
        case ast.BinOp(left=first, right=second) | ast.IfExp(body=first, orelse=second):
            return any(is_plain_text(operand, text_variable_names) for operand in (first, second))
        case ast.Call(func=ast.Name(id="str") | ast.Attribute(attr="join" | "format")):
            return True
    return isinstance(node, ast.Name) and node.id in text_variable_names


def find_untranslated_calls(definition, error_class_names):
    """Return the calls in `definition` that report plain text, or use an unknown message key."""
    nodes = list(ast.walk(definition))
    text_variable_names = {
        ast.unparse(node.targets[0])
        for node in nodes
        if isinstance(node, ast.Assign) and is_plain_text(node.value)
    }
    text_function_names = {*TEXT_FUNCTION_NAMES, *error_class_names}
    if isinstance(definition, ast.ClassDef) and is_error_class(definition, error_class_names):
        text_function_names.add("__init__")
    translator = get_translator("en", CLUB_CATALOGS)
    calls = []
    for node in nodes:
        if isinstance(node, ast.Call) and node.args:
            function_name = ast.unparse(node.func).rpartition(".")[2]
            argument = node.args[0]
            if function_name in KEY_FUNCTION_NAMES and isinstance(argument, ast.Constant):
                if not translator.find_template(argument.value):
                    calls.append(node)
            elif function_name in text_function_names and is_plain_text(
                argument, text_variable_names
            ):
                calls.append(node)
    return calls


def is_error_class(class_definition, error_class_names):
    return any(ast.unparse(base) in error_class_names for base in class_definition.bases)


def parse_page_definitions():
    """Return the qualified name and the syntax tree of each statement that the page imports."""
    graph = grimp.build_graph("spadille_host", cache_dir=None)
    module_names = graph.find_upstream_modules("spadille_host.club.app")
    return [
        (f"{module_name.partition('.')[2]}.{getattr(definition, 'name', '')}", definition)
        for module_name in sorted({"spadille_host.club.app", *module_names})
        for definition in ast.parse(
            Path(importlib.util.find_spec(module_name).origin).read_bytes()
        ).body
    ]


def test_every_error_that_page_can_show_is_translatable():
    definitions = parse_page_definitions()
    classes = [definition for _, definition in definitions if isinstance(definition, ast.ClassDef)]
    error_class_names = {"UserError"}
    text_error_names = {"UserError"}  # The classes whose first parameter is the message.
    for definition in classes * 2:  # The second pass finds the subclasses of subclasses.
        if is_error_class(definition, error_class_names):
            error_class_names.add(definition.name)
            if "def __init__" not in ast.unparse(definition):
                text_error_names.add(definition.name)
    assert "DeviceDisconnectedError" in text_error_names
    excluded_prefixes = tuple(f"{scope}." for scope in ENGLISH_ONLY_SCOPES)
    assert [
        f"{name}, line {call.lineno}: {ast.unparse(call)}"
        for name, definition in definitions
        if not f"{name}.".startswith(excluded_prefixes)
        for call in find_untranslated_calls(definition, text_error_names)
    ] == []


@pytest.mark.parametrize(
    "source",
    [
        'raise UserError(f"{path} is busy.")',
        'def fail():\n reason = "Busy."\n raise UserError(reason)',
        'class BusyError(UserError):\n def __init__(self):\n  super().__init__("Busy.")',
        'raise UserError(Message("no-such-key"))',
    ],
)
def test_find_untranslated_calls_detects_english_and_unknown_keys(source):
    assert len(find_untranslated_calls(ast.parse(source).body[0], {"UserError"})) == 1


@pytest.mark.parametrize("catalog_name", CLUB_CATALOGS)
def test_no_sentence_is_left_in_english(catalog_name):
    for message_key, (english, *translations) in load_messages(catalog_name).items():
        if sum(word.isalpha() for word in english.split()) > 2:
            assert english not in translations, message_key


@pytest.mark.parametrize(
    ("config_line", "expected_text"),
    [
        ("klub = []", "Zeile 2, klub: Diese Einstellung gibt es hier nicht. Meinten Sie club?"),
        ("club = 3", 'Hier kann nicht 3 stehen. Schreiben Sie eine Liste wie ["eins", "zwei"].'),
        ("[money]\nworth = 5000", "Zeile 3, money.worth: Hier kann nicht 5000 stehen."),
        ("[money", "Zeile 2, [money: Die Zeile ist nicht lesbar."),
    ],
)
def test_invalid_config_is_explained_in_its_own_language(client, config_line, expected_text):
    client.context.config_path.write_text(f'language = "de"\n{config_line}\n')
    assert expected_text in html.unescape(client.get_page("").text)


@pytest.mark.parametrize(
    ("error_number", "expected_remedy"),
    [
        (errno.ENOSPC, "Gør plads"),
        (errno.EACCES, "fjern beskyttelsen"),
        (errno.ENOENT, "læg den tilbage"),
        (errno.EIO, "drevet er tilsluttet"),
    ],
)
def test_file_error_gets_own_translated_remedy(client, monkeypatch, error_number, expected_remedy):
    def fail_update(path, _changes):
        raise OSError(error_number, "English text", str(path))

    client.context.update_config({"language": "da"})
    monkeypatch.setattr(app_context, "update_config_file", fail_update)
    text = client.post_and_read("members/add", {"name": "Anna"})
    assert expected_remedy in text
    assert "English text" not in text


def test_address_of_earlier_run_gets_translated_remedy(client):
    client.context.update_config({"language": "da"})
    response = client.wsgi_client.get("/earlier-token/", base_url=BASE_URL)
    assert (response.status_code, "Åbn Spadille" in response.text) == (403, True)
