"""Rows of cells from CSV and its relatives."""

import csv
from collections import deque
from collections.abc import Iterator
from typing import IO

from endorsement.imports.readers.encoding import lines
from endorsement.imports.readers.limits import MAX_RECORD_CHARACTERS
from endorsement.imports.readers.rows import RowError

SEPARATORS = ",;\t|"

_TOO_LONG = "The row is longer than 5 MB."
_OPEN_QUOTE = 'A quotation mark (") opens a cell and is not closed where the cell ends.'


class _Feed:
    """Lines for the csv module, which can be taken back when a stray quote has swallowed them."""

    def __init__(self, source: Iterator[str | None]) -> None:
        self._source = source
        self._returned: deque[str] = deque()
        self._size = 0
        self.taken: list[str] = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._source)
        if line is None:
            raise RowError(_TOO_LONG)
        if not self.taken:
            # Files that were joined end to end have a byte order mark wherever one of them began.
            line = line.removeprefix("\ufeff")
        self.taken.append(line)
        self._size += len(line)
        if self._size > MAX_RECORD_CHARACTERS:
            raise csv.Error
        return line

    def start_row(self) -> None:
        self.taken = []
        self._size = 0

    def return_all_but_first(self) -> None:
        self._returned.extendleft(reversed(self.taken[1:]))


def delimited_rows(file: IO[bytes], encoding: str, separator: str) -> Iterator[list[str] | RowError]:
    """One item for each row that a spreadsheet would show, empty ones too, so that they can be numbered."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    feed = _Feed(lines(file, encoding))
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        feed.start_row()
        try:
            yield next(reader)
        except StopIteration:
            return
        except RowError as error:
            yield error
        except csv.Error:
            feed.return_all_but_first()
            yield _read_loosely(feed.taken[0], separator)


def _read_loosely(line: str, separator: str) -> list[str] | RowError:
    """Balanced quotes in the wrong place, as in `"Bo" Smith`, still leave no doubt where the cells end."""
    if line.count('"') % 2:
        return RowError(_OPEN_QUOTE)
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True))
