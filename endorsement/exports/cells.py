"""Writing text into a CSV cell so that no spreadsheet runs it, and reading it back exactly."""

import json
import re
from typing import Any

FORMAT = "onrecord-export"
VERSION = 1
#: A write takes 100 pieces of evidence, and an import adds one of its own.
MOST_EPISODES = 99

# Where the list separator is ";" a spreadsheet ignores our quoting, so a cell can also start after a
# semicolon, a tab or a line break. Apostrophes there are guarded too, which makes the change reversible.
_CELL_START = r"(?<![^;\t\r\n])"
_NEEDS_GUARD = re.compile(
    _CELL_START + r"""(?=(?:[^\S\t\r\n]|")*['=+\-@\uff1d\uff0b\uff0d\uff20])|^(?=[\t\r\n])"""
)
_GUARDED = re.compile(_CELL_START + "'")


def guard(text: str) -> str:
    return _NEEDS_GUARD.sub("'", text)


def unguard(cell: str) -> str:
    return _GUARDED.sub("", cell)


def value_cell(value: Any) -> str:
    """A fact's value. Text is written bare, unless it would come back as something else, as "900" would."""
    if value is None:
        return ""
    if isinstance(value, str) and value and cell_value(value) == value:
        return value
    return json.dumps(value, ensure_ascii=False)


def cell_value(cell: str) -> Any:
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return cell
