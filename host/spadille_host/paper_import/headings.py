"""The English, Danish and German words that give a column or a row its meaning."""

import re
from enum import StrEnum
from functools import lru_cache

from spadille_host.input_matching import normalize_name
from spadille_host.paper_import.cell_parsers import RawCell


class Column(StrEnum):
    """The meaning of a column."""

    DATE = "date"
    NAME = "name"
    FIRST_NAME = "first-name"
    SURNAME = "surname"
    TOTAL = "total"
    TABLE = "table"
    ROUND = "round"
    GAME = "game"
    ORDINAL = "ordinal"  # The number of a hand or a row.
    METADATA = "metadata"  # A rank, an average, a count or a comment.


# The headings are written as `normalize_heading` returns them.
_HEADINGS_BY_COLUMN = {
    Column.DATE: "date day evening dato dag aften spilledag spilledato spilleaften datum tag abend "
    "spieltag spielabend termin",
    Column.NAME: "name player member navn spiller spillernavn medlem deltager spieler spielerin "
    "spielername mitglied teilnehmer",
    Column.FIRST_NAME: "firstname fornavn vorname",
    Column.SURNAME: "surname lastname efternavn nachname",
    Column.TOTAL: "total result score points counters sum balance resultat ialt point jetoner "
    "saldo ergebnis summe gesamt punkte marken",
    Column.TABLE: "table bord bordnr tisch tischnr",
    Column.ROUND: "round series runde omgang serie durchgang",
    Column.GAME: "game kortspil spil kartenspiel spiel",
    Column.ORDINAL: "no nr number nummer hand deal giv spilnr spielnr lfdnr",
    Column.METADATA: "rank place position placering plads platz rang average avg mean snit "
    "gennemsnit schnitt durchschnitt mittelwert count antal anzahl games hands spiele evenings "
    "aftener abende year aar jahr week uge woche kw value vaerdi wert spielwert dealer giver geber "
    "note notes comment bemaerkning kommentar bemerkung check kontrol kontrolsum kontrolle probe",
}
_COLUMNS_BY_HEADING = {
    heading: column
    for column, headings in _HEADINGS_BY_COLUMN.items()
    for heading in headings.split()
}
_SUM_WORD_PATTERN = re.compile(
    r"(?:sub|grand)?totals?|(?:check|kontrol|mellem|total|slut|bord)?sum|ialt|tilsammen|samlet"
    r"|(?:kontroll|zwischen|gesamt|end|tisch|pruef)?summe|(?:ins)?gesamt|kontrol(?:le)?"
    r"|gesamtergebnis|endstand"
)
_SUM_QUALIFIERS = ("grand", "all", "alle", "for", "fuer", "of", "af", "der", "tables", "borde")
_STATISTIC_WORD_PATTERN = re.compile(
    r"average|(?:gennem)?snit|(?:durch)?schnitt|mittelwert|rank|placering|platz|count|antal|anzahl"
)


@lru_cache(maxsize=4096)
def identify_column(cell: RawCell) -> Column | None:
    return _COLUMNS_BY_HEADING.get(normalize_heading(cell))


@lru_cache(maxsize=4096)
def normalize_heading(cell: RawCell) -> str:
    """Return the letters and digits of `cell` before any "(": "I alt (kr)" gives "ialt"."""
    if not isinstance(cell, str):
        return ""
    return re.sub(r"\(.*|[\W_]", "", normalize_name(cell))


@lru_cache(maxsize=4096)
def has_sum_word(cell: RawCell) -> bool:
    """Return whether `cell` has a word such as "sum". It may still be a name, as "Kim Sum" is."""
    return any(map(_SUM_WORD_PATTERN.fullmatch, _split_words(cell)))


@lru_cache(maxsize=4096)
def is_sum_label(cell: RawCell) -> bool:
    """Return whether `cell` labels a sum and cannot be a name, as "I alt bord 1" does."""
    return has_sum_word(cell) and all(
        _SUM_WORD_PATTERN.fullmatch(word) or word in _COLUMNS_BY_HEADING or word in _SUM_QUALIFIERS
        for word in _split_words(cell)
    )


@lru_cache(maxsize=4096)
def is_statistic_label(cell: RawCell) -> bool:
    """Return whether `cell` labels a row of averages, ranks or counts."""
    return bool(_STATISTIC_WORD_PATTERN.fullmatch(normalize_heading(cell)))


def _split_words(cell: RawCell) -> list[str]:
    if not isinstance(cell, str):
        return []
    text = re.sub(r"\bi\W+alt\b", "ialt", normalize_name(cell.partition("(")[0]))
    return re.findall(r"[^\W\d]+", text)
