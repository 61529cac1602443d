"""Hands with known payments, read from the shared directory beside the project if it exists."""

import json

import pytest
from click.testing import CliRunner

from spadille_host.cli import main
from support.paths import SHARED_DIRECTORY

CASES_DIRECTORY = SHARED_DIRECTORY / "cases"


@pytest.mark.skipif(not CASES_DIRECTORY.is_dir(), reason="no shared cases beside the project")
@pytest.mark.parametrize(
    "path", sorted(CASES_DIRECTORY.glob("*.jsonl")), ids=lambda path: path.stem
)
def test_score_batch_matches_every_shared_case(path):
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    invocation = CliRunner().invoke(main, ["score", "--batch", str(path)])
    results = [json.loads(line) for line in invocation.stdout.splitlines()]
    for case, result in zip(cases, results, strict=True):
        expected = case["expect"]
        if expected == "error":
            assert "error" in result, case
        else:
            assert {key: result.get(key) for key in expected} == expected, (case, result)
    assert invocation.exit_code == any(case["expect"] == "error" for case in cases)
