"""Tests of the limit on how deeply a configuration may nest its tables."""

import pytest

from spadille_host.config.loader import parse_config
from spadille_host.errors import UserError


@pytest.mark.parametrize(
    "text",
    ["a" + ".a" * 1900 + " = 1", "[money" + ".a" * 900 + "]\nb" + ".b" * 900 + " = 1"],
    ids=["key", "table and key"],
)
def test_deeply_nested_key_is_rejected(text):
    with pytest.raises(UserError, match="far too deep"):
        parse_config(text, "club.toml")
