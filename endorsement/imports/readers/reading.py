"""Reading a file in two passes: one to learn what it needs, and one to give its rows."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import IO

from endorsement.imports.readers.bodies import BodyWriter
from endorsement.imports.readers.dates import DATE_FIELDS, DateSurvey
from endorsement.imports.readers.options import Option, Options
from endorsement.imports.readers.rows import (
    Claim,
    FileError,
    Format,
    Notes,
    Problem,
    Record,
    RowError,
    Skip,
    quoted,
)
from endorsement.imports.readers.source import Source, open_source
from endorsement.imports.readers.subjects import KnownKeys, SubjectSurvey

Row = Claim | Skip | Problem

_NAMING = frozenset({"subject", "name", "first_name", "last_name"})
_TABLES = frozenset({Format.CSV, Format.TSV, Format.WORKBOOK})


@dataclass(frozen=True)
class Reading:
    format: Format
    # How many lists `records` gives, for showing progress.
    total: int
    # The exported ids that other facts in the file rest on.
    premises: frozenset[str]
    _source: Source
    _writer: BodyWriter
    _notes: Notes

    @property
    def columns(self) -> Mapping[str, str]:
        return self._source.columns

    @property
    def sheets(self) -> tuple[str, ...]:
        return self._source.sheets

    @property
    def notes(self) -> tuple[str, ...]:
        """Complete once the rows have been read."""
        return self._notes.all()

    def records(self) -> Iterator[list[Row]]:
        """What each record comes to. One can make several claims: "peanuts, sesame"."""
        for record in self._source.records():
            if not isinstance(record, Record):
                yield [record]
                continue
            try:
                yield [*self._writer.claims(record)]
            except RowError as error:
                yield [error.at(record.place)]

    def rows(self) -> Iterator[Row]:
        for rows in self.records():
            yield from rows


def read_file(file: IO[bytes], name: str, options: Options, known_keys: KnownKeys = tuple) -> Reading:
    """Raises FileError if the file as a whole is at fault, before anything can have been stored."""
    notes = Notes()
    source = open_source(file, options, notes)
    headed = source.format in _TABLES and source.columns
    if headed and not options.subject and _NAMING.isdisjoint(source.columns.values()):
        raise FileError("No column is headed subject or name.", Option.SUBJECT, tuple(source.columns))

    dates, subjects = DateSurvey(), SubjectSurvey()
    formats: Counter[Format] = Counter()
    premises: set[str] = set()
    total = 0
    for record in source.records():
        total += 1
        if isinstance(record, Record):
            formats[record.format] += 1
            subjects.see(record)
            for field in DATE_FIELDS:
                dates.see(record.fields.get(field))
            if record.format is Format.EXPORT:
                premises.update(record.fields.get("derived_from", ()))
    if not total:
        raise FileError(" ".join(["The file has no rows to import.", *notes.all()]))

    if ignored := [quoted(heading) for heading, field in source.columns.items() if not field]:
        notes.add(f"Columns not imported: {', '.join(ignored)}.")
    writer = BodyWriter(
        name, subjects.reader(options, known_keys, notes), dates.reader(options.dates, source.epoch, notes)
    )
    kind = formats.most_common(1)[0][0] if formats else source.format
    return Reading(kind, total, frozenset(premises), source, writer, notes)
