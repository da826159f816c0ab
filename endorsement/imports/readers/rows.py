"""What reading a file gives, row by row."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from endorsement.imports.readers.options import Option

# Enough of a value to find it in the file.
_SHOWN_CHARACTERS = 60


class Format(StrEnum):
    CSV = "CSV"
    TSV = "TSV"
    WORKBOOK = "Excel workbook"
    JSON = "JSON"
    JSON_LINES = "JSON Lines"
    MEM0 = "Mem0 memories"
    KNOWLEDGE_GRAPH = "MCP memory server"
    FHIR = "FHIR AllergyIntolerance"
    EXPORT = "OnRecord export"


@dataclass(frozen=True, slots=True)
class Place:
    """Where something stands in its file, counted from 1 as the program that shows the file counts."""

    unit: str
    number: int

    def __str__(self) -> str:
        return f"{self.unit} {self.number}"


@dataclass(frozen=True, slots=True)
class Record:
    """A row under our own field names, with its values still as the file spells them."""

    place: Place
    format: Format
    fields: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Claim:
    """A body for `POST /facts`. `exported_id` and `premises` are ids in the workspace that exported it."""

    place: Place
    body: dict[str, Any]
    exported_id: str = ""
    premises: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Skip:
    """A sound row that claims nothing, such as a refuted allergy."""

    place: Place
    message: str


@dataclass(frozen=True, slots=True)
class Problem:
    """A row that cannot be imported, with the option that would settle it if there is one."""

    place: Place
    message: str
    option: Option | None = None


class ReadError(Exception):
    def __init__(self, message: str, option: Option | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.option = option


class RowError(ReadError):
    """One row is at fault, and the others can go in."""

    def at(self, place: Place) -> Problem:
        return Problem(place, self.message, self.option)


class FileError(ReadError):
    """Nothing can be imported from the file. `choices` are the columns or sheets to choose among."""

    def __init__(self, message: str, option: Option | None = None, choices: tuple[str, ...] = ()) -> None:
        super().__init__(message, option)
        self.choices = choices


class Notes:
    """What was assumed or left aside, each said once."""

    # A file with a new key on every line must not fill the memory or the screen.
    MOST = 20

    def __init__(self) -> None:
        self._by_topic: dict[str, str] = {}

    def add(self, text: str, topic: str = "") -> None:
        if len(self._by_topic) < self.MOST:
            self._by_topic.setdefault(topic or text, text)

    def all(self) -> tuple[str, ...]:
        return tuple(self._by_topic.values())


def quoted(value: object) -> str:
    """A file's value as a message may show it: short, and with control characters spelt out."""
    text = str(value)
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:_SHOWN_CHARACTERS])
    return f'"{shown}..."' if len(text) > _SHOWN_CHARACTERS else f'"{shown}"'
