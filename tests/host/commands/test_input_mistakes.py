"""Common mistakes in the command line, and the error messages that they get."""

import errno

import pytest

from spadille_host import filesystem
from support.cli import get_error_line, run_cli
from support.evenings import SessionDriver


@pytest.fixture(autouse=True)
def temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_unknown_command_suggests_closest_name():
    assert "Did you mean score?" in get_error_line(run_cli("scroe"))


def test_unanswered_prompt_names_its_option():
    result = run_cli("uf2", user_input="")
    assert result.exit_code == 1
    assert "--board" in result.stderr.splitlines()[-1]


def test_tariff_accepts_html_option_before_game(tmp_path):
    assert run_cli("tariff", "--html", "skat").exit_code == 0
    assert "Grand" in (tmp_path / "skat.html").read_text(encoding="utf-8")


def test_tariff_without_game_points_to_game_list():
    assert "spadille games" in get_error_line(run_cli("tariff"))


def test_sim_png_does_not_overwrite_other_file_type(tmp_path):
    script_path = tmp_path / "keys.txt"
    script_path.write_text("#1")
    assert ".png" in get_error_line(run_cli("sim", "--flash", "flash", "--png", script_path))
    assert script_path.read_text() == "#1"


@pytest.mark.parametrize(
    ("error_number", "advice"), [(errno.EACCES, "another place"), (errno.ENOSPC, "Make room")]
)
def test_write_error_includes_advice(monkeypatch, error_number, advice):
    def raise_os_error(descriptor):
        raise OSError(error_number, "Refused")

    monkeypatch.setattr(filesystem.os, "fsync", raise_os_error)
    line = get_error_line(run_cli("config", "init", "club.toml"))
    assert "club.toml: Refused." in line and advice in line


def test_import_rejects_binary_file(tmp_path):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF" + bytes(range(256)))
    assert "XLSX" in get_error_line(run_cli("import", "photo.jpg", "--folder", tmp_path))


def test_config_check_rejects_paying_each_hand_in_fractional_coins(tmp_path):
    config_path = tmp_path / "club.toml"
    config_path.write_text('[money]\nworth = 0.25\ncoin = 0.50\npay = "each"\n')
    assert "line 4, money.pay" in get_error_line(run_cli("config", "check", config_path))
    config_path.write_text('[money]\nworth = 1\ncoin = 0.50\npay = "each"\n')
    assert run_cli("config", "check", config_path).exit_code == 0


def test_export_accepts_dotted_date(tmp_path):
    driver = SessionDriver(tmp_path / "device", date="2027-01-05")
    driver.play_random_hands(1)
    result = run_cli("export", "5.1.2027", "--no-device", "--folder", driver.ledger_path.parent)
    assert "2027-01-05" in result.stdout
