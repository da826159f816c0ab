"""The choices that settle what a file leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Option(StrEnum):
    SUBJECT = "subject"
    DATES = "dates"
    KEYS = "keys"
    ENCODING = "encoding"
    SHEET = "sheet"
    COLUMN = "column"


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


class KeyCase(StrEnum):
    """What subject keys that differ only in case stand for."""

    MERGE = "merge"
    KEEP = "keep"


@dataclass(frozen=True)
class Options:
    subject: str = ""
    dates: DateOrder | None = None
    keys: KeyCase | None = None
    encoding: str = ""
    sheet: str = ""
    # From a column's heading to the field that it holds, or to "ignore".
    columns: Mapping[str, str] = field(default_factory=dict)
