"""Tests of reading and validating a configuration file."""

import itertools
import json
import random
import re
import unicodedata

import pytest

from spadille.board.board_specs import find_pin_error
from spadille.i18n.translator import LANGUAGES
from spadille_host.config import Config, include_example, load_config, parse_config
from spadille_host.config.board_section import SPI_ADVICE
from spadille_host.config.diff import compute_changes
from spadille_host.config.model import DEFAULT_PINS
from spadille_host.config.template import render_template
from spadille_host.errors import UserError

SAMPLE_DEVICE_CONFIG = {
    "language": "da",
    "club": ["Anna", "Søren Ærø", "O'Neil"],
    "games": ["skaervindsel", "vores"],
    "entry": 1,
    "money": {"currency": "kr", "worth": 2500, "coin": 5000, "cap": 15_000_000},
    "board": {"pins": {"menu": 15}},
    "options": {"skaervindsel": {"game": 3, "solo_doubled": True}},
    "own_games": {
        "vores": {
            "format": 1,
            "title": "Vores",
            "tricks": 8,
            "contracts": [
                {"id": "makker", "name": "Makker", "partner": "hidden", "needs": 5, "price": 1},
                {"id": "ren-nolo", "name": "Ren nolo", "at_most": 0, "won": 2, "lost": 4},
            ],
            "premiums": [{"id": "kloer", "name": "Klør", "multiplies": 2, "contracts": ["makker"]}],
        }
    },
}
# Ways in which an editor or a person may spell sample.toml.
TEXT_VARIANTS = {
    "clean": lambda text: text,
    "Notepad": lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip(),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "English quotes": lambda text: re.sub('"(.*?)"', r"“\1”", text).replace("'", "’"),
    "Danish quotes": lambda text: text.replace('"', "”"),
    "German quotes": lambda text: re.sub('"(.*?)"', r"„\1“", text),
    "single quotes": lambda text: re.sub('"(.*?)"', r"‘\1’", text).replace("'", "’"),
    "one curly quote": lambda text: text.replace('"da"', '"da”'),
    "no quotes": lambda text: re.sub('= "(.*)"', r"= \1", text),
    "quoted numbers": lambda text: re.sub(r"= ([\d.]+)", r'= "\1"', text),
    "decimal commas": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
    "capital keys": lambda text: re.sub(r"(?m)^[\w.\[]+", lambda key: key[0].upper(), text),
    "capital values": lambda text: text.replace("true", "True").replace('"da"', '"DA"'),
    "ja": lambda text: text.replace("true", "ja"),
    "hyphens": lambda text: text.replace("solo_doubled", "solo-doubled"),
    "Danish letters": lambda text: text.replace("skaervindsel", "Skærvindsel"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "pin names": lambda text: text.replace("= 15\n", "= GP15\n"),
}


@pytest.mark.parametrize("variant_name", TEXT_VARIANTS)
def test_load_accepts_text_variant(config_path, variant_name):
    text = TEXT_VARIANTS[variant_name](config_path.read_text(encoding="utf-8"))
    config_path.write_bytes(text.encode())
    assert json.loads(load_config(config_path).encode_for_device()) == SAMPLE_DEVICE_CONFIG


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_load_rejects_encoding_other_than_utf8(config_path, encoding):
    config_path.write_bytes(config_path.read_text(encoding="utf-8").encode(encoding))
    with pytest.raises(UserError, match=r"line \d+: This is not UTF-8"):
        load_config(config_path)


@pytest.mark.parametrize(
    ("valid_text", "invalid_text", "expected_pattern"),
    [
        ("language", "langauge", "line 2, langauge: .* Did you mean language"),
        ('"da"', '"dansk"', "line 2, language: .* en, da, de"),
        ('"da"', '"da', "line 2, language: .* closing quote"),
        ('"Anna",', '"Anna"', "line 5.* lacks a comma"),
        ('"O\'Neil"', '"ANNA"', "line 6, club: ANNA is on the list twice"),
        ('"O\'Neil"', '"Иван"', "line 6, club: The device cannot show 'И'"),
        ('"O\'Neil"', '"a\\u0007"', "line 6, club: .*U.0007"),
        ('"O\'Neil"', f'"{"x" * 21}"', "line 6, club: This has 21 letters"),
        ('"O\'Neil"', '" "', "line 6, club: This has 0 letters"),
        ('"O\'Neil"', "7", "line 6, club: .* text in quotes"),
        ('"vores"]', '"vors"]', "line 8, games: .* Did you mean vores"),
        ('"vores"]', '"ligeud"]', "line 8, games: .* config add"),
        ("first = true", "first = 2", "line 11, entry.contract_first: .* true or false"),
        ("0.25", "-1", "line 15, money.worth: .* 0 to 1000"),
        ("0.25", "0.00001", "line 15, money.worth: .* steps of 0.0001"),
        ("0.25", "25 øre", "line 15, money.worth: .* without a unit"),
        ("0.25", "nan", "line 15, money.worth: .* a number"),
        ("1500", "1.500", "line 17, money.cap: .* Write 1500 or 1.5"),
        ("1500", "1,500", "line 17, money.cap: .* two ways"),
        ("menu = 15", "menu = 7", "line 20, board.pins.menu: GP7 is also the pin of back"),
        ("menu = 15", "menu = 25", "line 20, board.pins.menu: menu must be GP0"),
        ("menu = 15", "sck = 18", "line 20, board.pins.sck: .* one SPI bus. Give sck"),
        ("options.skaervindsel", "options.skarvindsel", "line 22, .* Did you mean skaervindsel"),
        ("game = 3", "gmae = 3", "line 23, options.skaervindsel.gmae: .* Did you mean game"),
        ("game = 3", "game = 2,5", "line 23, .*game: .* a whole number"),
        ("game = 3", "game = true", "line 23, .*game: .* a number"),
        ("game = 3", "clubs = 0", "line 23, .*clubs: .* 1 to 10"),
        ("solo_doubled = true", "game = 4", "line 24, game: .* already given"),
        ("solo_doubled = true", "Game = 4", "line 24, .*Game: .* already given"),
        ("solo_doubled = true", 'club = ["Bo"]', "line 24, .*club: .* top of the file"),
        ("own_games.vores", "own_games.skaervindsel", "line 26, .* already"),
        ('title = "Vores"', "", "line 26, own_games.vores: This needs a line with title"),
        ("tricks = 8", "players = 5", "line 28, .*players: .* 3 or 4"),
        ("tricks = 8", "", "line 33, .*needs: First say how many tricks"),
        ("needs = 5", "needs = 9", "line 33, .*contracts.needs: .* 1 to 8"),
        ('"Ren nolo"', '"Ren bordlæggernolo"', "line 37, .*name: This does not fit a key"),
        ('"Ren nolo"', '"makker"', "line 37, .*name: .* taken"),
        ('"Ren nolo"', '"Pass"', "line 37, .*name: .* taken"),
        ("lost = 4", "", "line 36, .*contracts: Give either price"),
        ("lost = 4", "lots = 4", "line 40, .*lots: .* Did you mean lost"),
        ("multiplies = 2", "multiplies = 9\nup_to = 9", "line 26, .* could reach"),
        ('"Klør"', '"Mange ekstra matadorer"\nkey = "M"\nup_to = 2', "line 43, .* too long"),
        ('["Makker"]', '["Maker"]', "line 45, .*contracts: .* Did you mean Makker"),
    ],
)
def test_parse_error_names_line_key_and_remedy(
    config_path, valid_text, invalid_text, expected_pattern
):
    text = config_path.read_text(encoding="utf-8").replace(valid_text, invalid_text)
    with pytest.raises(UserError, match=f"^club.toml, {expected_pattern}"):
        parse_config(text, "club.toml")


def test_parse_raises_only_user_errors_for_random_typos(config_path):
    sample_text = config_path.read_text(encoding="utf-8")
    typos = [*"\"'[]{}=#,.\n\\ -0æ”", "", "[[", '"""', "true", "[]", "{}", "1e9"]
    rng = random.Random(5)
    rejected_count = 0
    for _ in range(1500):
        start_index = rng.randrange(len(sample_text))
        typo = rng.choice(typos)
        end_index = start_index + rng.randrange(9)
        try:
            parse_config(sample_text[:start_index] + typo + sample_text[end_index:], "f")
        except UserError as error:
            assert re.fullmatch(r"f, line \d+.*", error.message)
            rejected_count += 1
    assert rejected_count > 750


def test_load_rejects_oversized_or_empty_file(config_path):
    sample_text = config_path.read_text(encoding="utf-8")
    game_section = sample_text[sample_text.index("[own_games.vores]") :]
    game_sections = [game_section.replace("vores", f"spil-{number}") for number in range(60)]
    prices = "needs = 5\nwon = 1\nlost = 1\novertrick = 1\nundertrick = 1\n"
    contracts = [f"[[own_games.a.contracts]]\nname = 'C{number}'\n{prices}" for number in range(11)]
    long_names = [f"{number:ø<20}" for number in range(100)]
    for text, expected_pattern in (
        ("#\n" * (128 * 1024 + 1), "over 256 KB"),
        ("".join(game_sections), "no room for so many own games"),
        (f"club = {long_names}\n" + "".join(game_sections[:20]), "8192"),
        (f"club = {[f'N{number}' for number in range(101)]}", "may have 100 entries"),
        ("club = " + "[" * 3000, "too deep"),
        ("[own_games.a]\ntitle = 'A'\ntricks = 9\n" + "".join(contracts), "44 prices"),
        ("", "holds no settings"),
    ):
        config_path.write_text(text, encoding="utf-8")
        with pytest.raises(UserError, match=expected_pattern):
            load_config(config_path)


@pytest.mark.parametrize("language", LANGUAGES)
def test_template_sets_every_setting_to_its_default(language):
    template = render_template(language)
    config = parse_config(template, "new")
    for game_name in config.get_game_names():
        assert config.get_game_options(game_name) == config.load_game(game_name).resolve_rules()
    assert compute_changes(Config(language=language), config) == {}
    assert "‹" not in template  # the translator's marker for a missing message


def test_include_example_adds_only_a_named_missing_example(config_path):
    config = load_config(config_path)
    assert include_example(config, "Skærvindsel") == config
    assert include_example(config, "vores") == config
    extended_config = include_example(config, "Solo Whist")
    assert list(extended_config.get_custom_games()) == ["vores", "solo-whist"]
    assert extended_config.load_game("Solo Whist").name == "solo-whist"
    with pytest.raises(UserError, match="There is no game ligeut. Did you mean ligeud"):
        include_example(config, "ligeut")


def parse_integers(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


def test_spi_advice_lists_exactly_the_pins_that_firmware_accepts():
    advised_pairs = set()
    advice = SPI_ADVICE.translate("en").partition("Give")[2]
    for sck_text, mosi_text in re.findall(r"sck (.+?) with mosi (.+? or \d+)", advice):
        advised_pairs.update(itertools.product(parse_integers(sck_text), parse_integers(mosi_text)))
    accepted_pairs = {
        (sck, mosi)
        for sck, mosi in itertools.product(range(30), repeat=2)
        if not find_pin_error({"sck": sck, "mosi": mosi})
    }
    assert advised_pairs == accepted_pairs


def test_parse_accepts_swapped_pins():
    pins = parse_config("[board.pins]\nback = 14\nmenu = 7", "f").board.pins
    assert find_pin_error(DEFAULT_PINS | pins) is None
