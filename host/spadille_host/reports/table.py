"""A table of typed cells, which every writer accepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload, override

from spadille_host.i18n.formatting import Cell


@dataclass
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class SparseRow(NamedTuple):
    """The filled cells of a row, and the index of each one's column."""

    column_indexes: Sequence[int]
    cells: Sequence[Cell]


class SparseRows(Sequence[list[Cell]]):
    """Mostly empty rows, each of which is expanded to `column_count` cells only when it is read."""

    def __init__(self, column_count: int, rows: Sequence[SparseRow]) -> None:
        self._column_count = column_count
        self._rows = rows

    @override
    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> list[Cell]: ...
    @overload
    def __getitem__(self, index: slice) -> SparseRows: ...
    @override
    def __getitem__(self, index: int | slice) -> list[Cell] | SparseRows:
        if isinstance(index, slice):
            return SparseRows(self._column_count, self._rows[index])
        sparse_row = self._rows[index]
        row: list[Cell] = [None] * self._column_count
        for column_index, cell in zip(sparse_row.column_indexes, sparse_row.cells, strict=True):
            row[column_index] = cell
        return row
