"""Tests of the club's pages and forms, through the WSGI client."""

import re
import string

import pytest

from spadille.i18n.translator import LANGUAGES
from spadille_host.config.editor import add_example_game
from spadille_host.i18n.catalogs import load_messages
from spadille_host.i18n.game_index import list_game_names
from spadille_host.paper_import.spreadsheet_reader import MAX_FILE_BYTES
from spadille_host.season.annotations import ANNOTATIONS_FILE_NAME
from support.club_client import BASE_URL

NAMES_NEEDING_ESCAPES = ["=1+1", "<b>Bo</b>", "O'Neil\"; x", "../x"]


def crawl_pages(client):
    """Follow every link from the start page, and return the HTML of each page by path."""
    responses = {}
    pending_paths = [""]
    while pending_paths:
        path = pending_paths.pop()
        response = client.get_page(path)
        responses[path] = response
        assert response.status_code == 200, (path, response.text)
        if "Content-Disposition" not in response.headers:
            linked_paths = set(re.findall(r'href="/token/([^"]*)"', response.text))
            pending_paths += linked_paths - responses.keys() - set(pending_paths)
    return {
        path: response.text
        for path, response in responses.items()
        if response.mimetype == "text/html"
    }


def get_placeholder_names(template):
    return {field_name for _, field_name, _, _ in string.Formatter().parse(template)} - {None}


def read_files(directory):
    return {path: path.read_bytes() for path in directory.iterdir()}


def test_pages_in_empty_directory_load_and_create_no_files(club, client):
    assert len(crawl_pages(client)) > len(list_game_names())
    assert list(club.path.iterdir()) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_pages_are_translated_and_escape_names(club, client, language):
    client.post_form("language", {"language": language})
    add_example_game(club.path / "club.toml", "solo-whist")
    club.add_session(player_names=NAMES_NEEDING_ESCAPES, date=None)
    client.post_form("members/add", {"name": NAMES_NEEDING_ESCAPES[1]})
    client.post_form(
        "members/spellings", {"spelling": NAMES_NEEDING_ESCAPES[0], "person": "<b>Al</b>"}
    )
    preview = client.upload_csv(
        "Bord;Dato;Navn;Sum\n<b>1;5.1.27;<b>Bo</b>;1\n<b>1;5.1.27;<b>Bob</b>;2"
    )
    club.import_file("12.1.27;<b>Bo</b>;0", file_name="<i>.csv")
    for path, text in (crawl_pages(client) | {"preview": preview.text}).items():
        assert f'<html lang="{language}">' in text
        assert not re.search(r"‹|<b>(Bo|Al|1<?[^/]*;)|<i>\.|O'Neil\"", text), path


@pytest.mark.parametrize("catalog_name", ["club", "errors", "season"])
def test_messages_have_same_placeholders_in_every_language(catalog_name):
    for message_key, templates in load_messages(catalog_name).items():
        placeholders = [get_placeholder_names(template) for template in templates]
        assert placeholders == [placeholders[0]] * len(LANGUAGES), message_key


@pytest.mark.parametrize(
    ("token", "host", "origin", "expected_status"),
    [
        ("token", BASE_URL, BASE_URL, 303),
        ("other", BASE_URL, BASE_URL, 403),
        ("token", BASE_URL, "http://127.0.0.1:9000", 403),
        ("token", BASE_URL, "https://other.example", 403),
        ("token", BASE_URL, "null", 403),
        ("token", BASE_URL, None, 403),
        ("token", "http://other.example:8123", "http://other.example:8123", 400),
    ],
)
def test_post_needs_valid_token_host_and_origin(client, token, host, origin, expected_status):
    headers = {"Origin": origin} if origin else {}
    path = f"/{token}/members/add"
    response = client.wsgi_client.post(path, data={"name": "Bo"}, base_url=host, headers=headers)
    assert response.status_code == expected_status
    expected_members = ["Bo"] if expected_status == 303 else []
    assert client.context.load_config().get_members() == expected_members


def test_get_needs_token_and_host_and_forbids_framing(client):
    assert client.wsgi_client.get("/members/", base_url=BASE_URL).status_code == 403
    assert client.wsgi_client.get("/token/", base_url="http://other.example").status_code == 400
    assert "frame-ancestors 'none'" in client.get_page("").headers["Content-Security-Policy"]
    assert client.get_page("stop").status_code == 405
    assert not client.context.stop_requested.is_set()


@pytest.mark.parametrize(
    ("path", "form", "expected_error"),
    [
        ("device/fetch", {}, "No device was found"),
        ("members/add", {"name": "anna"}, "anna is on the list already"),
        ("members/add", {"name": "Анна"}, "up to 20 Latin letters"),
        ("members/add", {}, "Something in the form"),
        ("rules/", {}, "at least one game"),
        (
            "rules/money",
            {"worth": "much", "initial.worth": "0"},
            "must be an amount from 0 to 1000",
        ),
        ("rules/money", {"currency": "kroner", "initial.currency": ""}, "up to 4 letters"),
        (
            "rules/money",
            {"worth": "0,005", "initial.worth": "", "pay": "each", "initial.pay": ""},
            "coin",
        ),
        ("rules/game/skat", {"grand": "0", "initial.grand": "24"}, "This cannot be"),
        ("season/", {"method": "best", "best": "0"}, "must be a whole number"),
        ("paper/gone", {}, "choose the file again"),
        ("evenings/gone/notes", {}, "no evening"),
    ],
)
def test_failed_form_shows_one_error_and_changes_nothing(club, client, path, form, expected_error):
    client.post_form("members/add", {"name": "Anna"})
    original_files = read_files(club.path)
    (error_text,) = re.findall(r'role="alert">\s*<p>(.*)</p>', client.post_and_read(path, form))
    assert expected_error in error_text
    assert read_files(club.path) == original_files


@pytest.mark.parametrize("file_name", [ANNOTATIONS_FILE_NAME, "club.toml"])
def test_start_page_opens_with_corrupt_file(club, client, file_name):
    (club.path / file_name).write_text("[[")
    start_page = client.get_page("").text
    assert file_name in start_page
    assert "Close Spadille" in start_page


@pytest.mark.parametrize("size_bytes", [MAX_FILE_BYTES + 1, 2 * MAX_FILE_BYTES])
def test_oversized_upload_is_rejected_in_club_language(client, size_bytes):
    client.post_form("language", {"language": "de"})
    assert "über 20 MB" in client.upload_csv("x" * size_bytes).text


def test_forms_from_two_tabs_keep_both_changes(club, client):
    form = {"game": "2", "initial.game": "2", "jan": "2", "initial.jan": "2"}
    client.post_form("rules/game/skaervindsel", form | {"game": "3"})
    client.post_form("rules/game/skaervindsel", form | {"jan": "5"})
    rules = client.context.load_config().resolve_rules("skaervindsel")
    assert (rules["game"], rules["jan"]) == (3, 5)
    session_id = club.add_session(date=None).session_id
    form_path = f"evenings/{session_id}/notes"
    form = {"date": "", "initial.date": "", "player.Anna": "", "initial.player.Anna": ""}
    client.post_form(form_path, form | {"date": "2027-02-02"})
    client.post_form(form_path, form | {"player.Anna": "Anna K"})
    assert club.get_player_field("evenings")["Anna K"] == {"2027-02-02": 2}


def test_import_saved_from_two_tabs_counts_once_and_can_be_removed(club, client):
    previews = [client.upload_csv("5.1.27;Anna;1\n5.1.27;Bo;-1") for _ in range(2)]
    for preview in previews:
        client.post_form(
            preview.request.path.removeprefix("/token/"), {"game": "", "measure": "counters"}
        )
    assert club.get_scores() == {"Anna": 1, "Bo": -1}
    client.post_form("paper/take-out/1")
    assert "no results" in client.get_page("season/").text


def test_season_filter_is_saved_for_page_and_downloads(club, client):
    club.add_session()
    club.add_session(date="2027-01-12")
    client.post_form("season/", {"first": "2027-01-06", "last": "", "method": "best", "best": "1"})
    assert "The best evening" in client.get_page("season/").text
    assert client.get_page("season/json").json["players"][0]["evenings"] == {"2027-01-12": 2}
    assert "cannot begin" in client.post_and_read(
        "season/", {"first": "2027-02-01", "last": "2027-01-01"}
    )
