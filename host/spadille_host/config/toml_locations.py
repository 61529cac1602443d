"""The line number of each key in a TOML document, which tomllib does not report."""

import itertools
import tomllib
from typing import NamedTuple

from spadille_host.config.toml_normalizer import TOKEN_PATTERN

# The table keys and array indexes that lead to a value, such as ("club", 2).
type KeyPath = tuple[str | int, ...]


class _Token(NamedTuple):
    text: str
    line_number: int


def find_line_number(normalized_text: str, key_path: KeyPath) -> int:
    """Return the line of `key_path`, or else of its nearest ancestor that has a known line.

    `normalized_text` must be valid TOML.
    """
    line_numbers = _index_line_numbers(normalized_text)
    while key_path and key_path not in line_numbers:
        key_path = key_path[:-1]
    return line_numbers.get(key_path, 1)


def format_key_path(key_path: KeyPath) -> str:
    """Join `key_path` with dots, as in "money.worth"."""
    return ".".join(map(str, key_path))


def _index_line_numbers(normalized_text: str) -> dict[KeyPath, int]:
    """Map the path of each table, key and array item to the line on which it first appears."""
    line_numbers: dict[KeyPath, int] = {}
    last_table_indexes: dict[KeyPath, int] = {}
    table_path: KeyPath = ()
    for tokens in _split_statements(normalized_text):
        texts = [token.text for token in tokens]
        if texts[0] == "[":
            table_path = _parse_table_header(texts, last_table_indexes)
            key_path = table_path
        else:
            equals_index = next(index for index, text in enumerate(texts) if text[0] == "=")
            key_path = table_path + _parse_dotted_key(texts[:equals_index])
            value_tokens = tokens[equals_index + 1 :]
            for item_index, line_number in enumerate(_list_item_line_numbers(value_tokens)):
                line_numbers[(*key_path, item_index)] = line_number
        for length in range(1, len(key_path) + 1):
            line_numbers.setdefault(key_path[:length], tokens[0].line_number)
    return line_numbers


def _split_statements(normalized_text: str) -> list[list[_Token]]:
    """Return the tokens of each table header and key/value pair, without spaces and comments."""
    statements: list[list[_Token]] = [[]]
    line_number = 1
    nesting_depth = 0
    for match in TOKEN_PATTERN.finditer(normalized_text):
        text = match[0]
        nesting_depth += _get_nesting_change(text)
        if text == "\n" and nesting_depth == 0:
            statements.append([])
        elif not text.isspace() and not text.startswith("#"):
            statements[-1].append(_Token(text, line_number))
        line_number += text.count("\n")
    return [tokens for tokens in statements if tokens]


def _parse_table_header(token_texts: list[str], last_table_indexes: dict[KeyPath, int]) -> KeyPath:
    """Return the path of a [table] or [[array]] header, with the index of each array of tables.

    `last_table_indexes` holds the index of the latest table in each array, and is updated.
    """
    is_array_header = token_texts[1] == "["
    keys = _parse_dotted_key([text for text in token_texts if text not in ("[", "]")])
    table_path: KeyPath = ()
    for key_count, key in enumerate(keys, 1):
        table_path += (key,)
        if is_array_header and key_count == len(keys):
            last_table_indexes[table_path] = last_table_indexes.get(table_path, -1) + 1
        if table_path in last_table_indexes:
            table_path += (last_table_indexes[table_path],)
    return table_path


def _parse_dotted_key(token_texts: list[str]) -> KeyPath:
    """Split a dotted key into its parts. tomllib resolves the quoting and escapes."""
    keys: list[str] = []
    table = tomllib.loads(f"{' '.join(token_texts)} = 0")
    while isinstance(table, dict):
        [(key, table)] = table.items()
        keys.append(key)
    return tuple(keys)


def _list_item_line_numbers(value_tokens: list[_Token]) -> list[int]:
    """Return the line on which each top-level item of the array in `value_tokens` starts."""
    line_numbers: list[int] = []
    nesting_depth = 0
    for token, next_token in itertools.pairwise(value_tokens):
        nesting_depth += _get_nesting_change(token.text)
        if nesting_depth == 1 and token.text in ("[", ","):
            line_numbers.append(next_token.line_number)
    return line_numbers


def _get_nesting_change(token_text: str) -> int:
    if token_text in ("[", "{"):
        return 1
    if token_text in ("]", "}"):
        return -1
    return 0
