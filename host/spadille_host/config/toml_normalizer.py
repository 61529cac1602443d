"""Reading of hand-written TOML: common typing mistakes are normalized before it is parsed."""

import re
import tomllib
from decimal import Decimal
from pathlib import Path

from spadille_host.config.model import TomlTable
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message

MAX_FILE_BYTES = 256 * 1024
MAX_LINE_LENGTH = 4000
MAX_KEY_ECHO_LENGTH = 40  # characters of a key that an error message repeats

_MAX_NESTING_DEPTH = 32
_CURLY_DOUBLE = "“”„«»"
_CURLY_SINGLE = "‘’‚"
# Every character of a document belongs to exactly one match. The quantifiers are possessive to
# keep matching linear on malformed input.
TOKEN_PATTERN = re.compile(
    rf"""
    # A comment.
      \#.*
    # A multi-line string, possibly unterminated.
    | "{{3}}(?:[^\\]|\\[\s\S])*?(?:"{{3,5}}|\\?\Z) | '{{3}}[\s\S]*?(?:'{{3,5}}|\Z)
    # A valid single-line string.
    | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+'
    # A string with at least one curly quotation mark.
    | ["{_CURLY_DOUBLE}](?P<double_quoted>(?:[^"{_CURLY_DOUBLE}\\\n]|\\.)*+)["{_CURLY_DOUBLE}]
    | [{_CURLY_SINGLE}](?P<single_quoted>[^"\\\n]*?)[{_CURLY_SINGLE}](?!\w)
    # An unterminated string, which the parser reports.
    | ["'{_CURLY_DOUBLE}{_CURLY_SINGLE}].*
    # An equals sign and an unquoted value, up to a comment or the end of the line.
    | =(?P<bare_value>[^"'{_CURLY_DOUBLE}{_CURLY_SINGLE}\[\]{{}}\#=\n]++)(?=\#|$)
    | (?P<whitespace>[^\S\n]+)
    | (?P<word>[\w-]+)
    | [\s\S]
    """,
    re.VERBOSE | re.MULTILINE,
)
_NUMBER_PATTERN = re.compile(r"[+-]?(0|[1-9][0-9]{0,20})([.,][0-9]+)?")
# The keys are prefixes of tomllib's error messages.
_ADVICE_BY_SYNTAX_ERROR = {
    "Cannot overwrite": Message("config.repeated-key"),
    "Cannot declare": Message("config.duplicate-section"),
    "Unclosed array": Message("config.unclosed-list"),
    "Illegal character '\\n'": Message("config.unclosed-text"),
    "Unterminated string": Message("config.unclosed-text"),
    "Unescaped '\\'": Message("config.backslash"),
    "Expected '='": Message("config.missing-equals"),
    "Invalid value": Message("config.missing-value"),
}


def build_line_error(
    source_name: str, line_number: int, reason: Message, key: str = ""
) -> UserError:
    """Return an error that gives `reason` after the file, the line and any `key`."""
    if key:
        return UserError(Message("config.at-key", source_name, line_number, key, reason))
    return UserError(Message("config.at-line", source_name, line_number, reason))


def read_toml_text(path: Path) -> str:
    """Read `path` as UTF-8. Raise UserError if it is too large or has another encoding."""
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UserError(Message("config.file-too-large", str(path)))
    try:
        # UTF-16 text can be valid UTF-8 with NUL bytes. 0xFF is never valid, so decoding fails.
        return data.replace(b"\0", b"\xff").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        raise build_line_error(str(path), line_number, Message("config.not-utf8")) from None


def normalize_toml(text: str, source_name: str) -> str:
    """Convert curly quotes, decimal commas and unquoted values in `text` to standard TOML.

    Line numbers are preserved. `source_name` identifies the text in error messages.
    """
    lines = re.split(r"\r\n?|\n", text)
    for line_number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            reason = Message("config.line-too-long", MAX_LINE_LENGTH)
            raise build_line_error(source_name, line_number, reason)
    return TOKEN_PATTERN.sub(_normalize_token, "\n".join(lines))


def parse_toml(normalized_text: str, source_name: str) -> TomlTable:
    """Parse `normalized_text`, with floats as Decimal. Raise UserError for a syntax error."""
    try:
        document = tomllib.loads(normalized_text, parse_float=Decimal)
        _validate_depth(document, _MAX_NESTING_DEPTH)
    except tomllib.TOMLDecodeError as error:
        raise _convert_syntax_error(error, source_name) from None
    except RecursionError, ArithmeticError:
        raise UserError(Message("config.too-deep", source_name)) from None
    return document


def _validate_depth(value: object, max_depth: int) -> None:
    """Raise RecursionError if `value` nests tables and arrays more than `max_depth` deep."""
    if max_depth < 0:
        raise RecursionError
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            _validate_depth(child, max_depth - 1)


def _normalize_token(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "double_quoted" | "single_quoted" as group_name:
            content = re.sub(rf"\\[{_CURLY_DOUBLE}]", r'\\"', token[group_name])
            return f'"{content}"'
        case "word" if not token[0].isascii():
            # TOML requires quotes around a non-ASCII key, as in [options.skærvindsel].
            return f'"{token[0]}"'
        case "whitespace":
            return _normalize_whitespace(token[0])
        case "bare_value" if value := token["bare_value"].strip():
            prefix, _, suffix = _normalize_whitespace(token[0]).partition(
                _normalize_whitespace(value)
            )
            return prefix + _normalize_bare_value(value) + suffix
        case _:
            return token[0]


def _normalize_whitespace(text: str) -> str:
    """Replace each whitespace character except tab, such as a no-break space, with a space."""
    return re.sub(r"[^\S\t]", " ", text)


def _normalize_bare_value(value: str) -> str:
    """Return the unquoted `value` as a TOML boolean, number or string."""
    if value.lower() in ("true", "false"):
        return value.lower()
    if _NUMBER_PATTERN.fullmatch(value):
        return value.replace(",", ".")
    escaped_value = value.replace("\\", "\\\\")
    return f'"{escaped_value}"'


def _convert_syntax_error(error: tomllib.TOMLDecodeError, source_name: str) -> UserError:
    """Return the line, key and advice for `error`. The key is omitted if it is not printable."""
    line_number = error.lineno
    if error.pos >= len(error.doc):  # at the end of the document: use the last non-blank line
        line_number = error.doc.rstrip().count("\n") + 1
    line = error.doc.split("\n")[line_number - 1]
    key = line.partition("=")[0].strip()[:MAX_KEY_ECHO_LENGTH]

    reason = Message("config.syntax", error.colno)
    for message_prefix, advice in _ADVICE_BY_SYNTAX_ERROR.items():
        if error.msg.startswith(message_prefix):
            reason = advice
    return build_line_error(source_name, line_number, reason, key if key.isprintable() else "")
