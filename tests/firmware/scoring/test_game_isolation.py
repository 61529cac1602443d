"""Only a game's own module and message file refer to the game by name."""

import ast
import re

import pytest

from spadille_host.i18n.catalogs import FIRMWARE_MESSAGE_DIRECTORY, load_messages
from spadille_host.i18n.game_index import list_game_names
from support.paths import PROJECT_ROOT

FIRMWARE_PACKAGE = PROJECT_ROOT / "firmware" / "spadille"
HOST_PACKAGE = PROJECT_ROOT / "host" / "spadille_host"
GAMES_DIRECTORY = FIRMWARE_PACKAGE / "scoring" / "games"


def read_code_without_comments(path):
    """Return the source at `path` without comments and docstrings, which may name a game."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")
    return ast.unparse(tree)


@pytest.fixture(scope="module")
def shared_file_texts():
    """Return the text, by path, of each source and message file that belongs to no one game."""
    texts = {}
    for package in (FIRMWARE_PACKAGE, HOST_PACKAGE):
        for path in package.rglob("*.py"):
            if path.parent != GAMES_DIRECTORY:
                texts[path] = read_code_without_comments(path)
    for path in FIRMWARE_MESSAGE_DIRECTORY.glob("*.toml"):
        texts[path] = path.read_text(encoding="utf-8")
    return texts


@pytest.mark.parametrize("name", list_game_names())
def test_shared_files_do_not_contain_game_name(name, shared_file_texts):
    spellings = {name, name.replace("-", "_"), *load_messages(f"games/{name}")["title"]}
    pattern = re.compile(rf"(?<![a-z])({'|'.join(map(re.escape, spellings))})(?![a-z])", re.I)
    assert len(shared_file_texts) > 20
    assert [path.name for path, text in shared_file_texts.items() if pattern.search(text)] == []
