"""`spadille score`, with arguments and with --batch."""

import json
import subprocess
import sys

import pytest

from support.all_games import EVERY_FEATURE_PATH
from support.cli import run_cli

HAND = ["skaervindsel", "contract=better", "declarer=0", "partner=2", "result=won", "matadors=3"]
BATCH_HAND = {
    "game": "skaervindsel",
    "facts": {"contract": "solo", "declarer": 1, "result": "lost"},
}


@pytest.fixture
def higher_price_config(tmp_path):
    path = tmp_path / "club.toml"
    path.write_text('language = "da"\n[options.skaervindsel]\ngame = 5')
    return path


def parse_payments(result):
    lines = result.stdout.splitlines()[2:]
    return [int(line.split()[2]) for line in lines if "→" not in line]


def run_batch(*lines, options=()):
    """Score `lines` (bytes, or values to encode as JSON). Return the result and its output."""
    data = b"\n".join(
        line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines
    )
    result = run_cli("score", "--batch", "-", *options, user_input=data)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_score_prints_payments_and_reasons():
    result = run_cli("score", *HAND)
    assert "game 2, ×2 clubs, +3 for 3 matadors" in result.stdout
    assert parse_payments(result) == [7, -7, 7, -7]
    assert run_cli("score", "Skærvindsel", *map(str.upper, HAND[1:])).stdout == result.stdout


def test_score_options_override_config(higher_price_config):
    result = run_cli("score", *HAND, "--config", higher_price_config)
    assert "spil 5" in result.stdout
    assert parse_payments(result)[0] == 13
    assert (
        parse_payments(run_cli("score", *HAND, "--config", higher_price_config, "-o", "game=1"))[0]
        == 5
    )
    _, results = run_batch(
        BATCH_HAND, BATCH_HAND | {"options": {"game": 1}}, options=("--config", higher_price_config)
    )
    assert [result["payments"][0] for result in results] == [10, 2]


def test_score_accepts_custom_and_example_games():
    hand = ["every-feature", "contract=nolo", "declarer=1", "taken=1", "with_kontra=1"]
    assert parse_payments(run_cli("score", *hand, "--config", EVERY_FEATURE_PATH)) == [-8, 16, -8]
    misere = ["solo-whist", "contract=misere", "declarer=3", "result=lost"]
    assert parse_payments(run_cli("score", *misere)) == [2, 2, 2, -6]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a game"),
        (["skarvindsel"], "Did you mean skaervindsel?"),
        (["../x\n"], "There is no game '../x\\n'"),
        (HAND[:1], "needs contract"),
        (HAND[:-1], "needs matadors: give 0 to 7"),
        ([*HAND, "matadors=2"], "given twice"),
        ([*HAND[:-1], "matadors=8"], "cannot be 8: give 0 to 7"),
        ([*HAND[:-1], "matadors=" + "9" * 5000], "give 0 to 7"),
        ([*HAND[:-1], "matadors", "=", "3"], "Write matadors=VALUE, without spaces"),
        ([*HAND[:-1], "matador=3"], "Did you mean matadors?"),
        ([*HAND, "clubs=no"], "clubs cannot be no"),
        ([*HAND, "_tout=1"], "has no fact _tout"),
        ([*HAND, "-o", "gme=1"], "Did you mean game?"),
        ([*HAND, "-o", "game=-1"], "give 0 to 999"),
        ([*HAND, "-o", "solo_doubled=maybe"], "give no or yes"),
        ([*HAND, "--pool", "9" * 12], "The pool must be"),
        ([*HAND, "--config", "absent.toml"], "absent.toml: No such file"),
        ([*HAND, "--batch", "-"], "each line names its own game"),
    ],
)
def test_score_with_bad_input_prints_one_error_line(arguments, message):
    result = run_cli("score", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "invalid_line",
    [
        b"{",
        b"[" * 5000,
        b"9" * 5000,
        b"\xff",
        json.dumps(BATCH_HAND).replace('"declarer": 1', '"declarer": 1, "declarer": 2').encode(),
        [],
        {"game": 1, "facts": {}},
        BATCH_HAND | {"game": "\ud800"},
        BATCH_HAND | {"options": [1]},
        BATCH_HAND | {"options": {"game": True}},
        BATCH_HAND | {"options": {"game": [2]}},
        BATCH_HAND | {"pool": "4"},
        BATCH_HAND | {"pool": 1e99},
        *[
            BATCH_HAND | {"facts": BATCH_HAND["facts"] | {"declarer": seat}}
            for seat in (4, True, 1.5, "1", {})
        ],
        *[
            BATCH_HAND | {"facts": BATCH_HAND["facts"] | {"contract": name}}
            for name in (None, [], "")
        ],
    ],
    ids=lambda invalid_line: str(invalid_line)[-30:],
)
def test_batch_with_invalid_line_reports_it_and_continues(invalid_line):
    result, (first, error, last) = run_batch(BATCH_HAND, invalid_line, BATCH_HAND)
    assert result.exit_code == 1
    assert error["error"].startswith("Line 2: ")
    assert first["payments"] == last["payments"] == [4, -12, 4, 4]


def test_batch_accepts_bom_and_crlf_but_rejects_utf16_and_long_lines():
    line = json.dumps(BATCH_HAND).encode() + b"\r"
    result, results = run_batch(b"\xef\xbb\xbf" + line, b"\r", line)
    assert (result.exit_code, results) == (0, run_batch(BATCH_HAND, BATCH_HAND)[1])
    assert "save the file as UTF-8" in run_batch(line.decode().encode("utf-16"))[0].stderr
    assert "over 64 KB" in run_batch(b" " * 70_000)[0].stderr


def test_batch_accepts_whole_numbers_with_decimal_point():
    hand = BATCH_HAND | {"pool": 4.0, "facts": BATCH_HAND["facts"] | {"declarer": 1.0}}
    reasons = ["game 2", "×2 lost"]
    transfers = [{"from": 1, "to": seat, "amount": 4, "reasons": reasons} for seat in (0, 2, 3)]
    assert run_batch(hand)[1] == [
        {"payments": [4, -12, 4, 4], "pool": 4, "reasons": reasons, "transfers": transfers}
    ]


def test_score_lists_transfers_with_price_apart_from_pool():
    facts = ("contract=solo", "declarer=0", "result=remise", "matadors=0")
    lines = run_cli("score", "quadrille", *facts).stdout.splitlines()
    assert sorted(line for line in lines if "→" in line) == sorted(
        [f"Seat 0 → Seat {seat} 2 (Solo 2)" for seat in (1, 2, 3)]
        + [f"Seat {seat} → Pool 1 (stakes 1)" for seat in range(4)]
        + ["Seat 0 → Pool 4 (beast 4)"]
    )


def test_score_imports_no_slow_library():
    script = (
        "import sys; from spadille_host.cli import main\n"
        "main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    )
    loaded_modules = subprocess.check_output([sys.executable, "-c", script, "score", *HAND]).split()
    assert b"spadille.scoring.games.skaervindsel" in loaded_modules
    assert not {b"tomlkit", b"jinja2", b"PIL", b"mpremote", b"pydantic"} & set(loaded_modules)
