"""RFC 8785: one sequence of bytes for one JSON value, whoever serialises it."""

import json
from collections.abc import Mapping
from datetime import UTC, date, datetime
from enum import Enum
from typing import Any
from uuid import UUID

import rfc8785

# RFC 8785 numbers are doubles, which hold whole numbers exactly up to here.
MAX_EXACT_INTEGER = 2**53 - 1


def canonical(value: Any) -> bytes:
    # The standard library is several times faster, and writes the same bytes for nearly everything stored.
    return _ENCODER.encode(value).encode() if _is_simple(value) else rfc8785.dumps(plain(value))


def timestamp(moment: datetime) -> str:
    """UTC at a fixed width, so that the order of the strings is the order of the times."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def plain(value: Any) -> Any:
    """The value as JSON would hold it: ids, times and enums become strings."""
    if value is None or type(value) in (str, bool, float):
        return value
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, datetime):
        return timestamp(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int):
        return value if abs(value) <= MAX_EXACT_INTEGER else _large(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def _large(number: int) -> float | str:
    # jsonb gives 1e30 back as an integer, and both must come to the same bytes.
    try:
        return float(number)
    except OverflowError:
        return str(number)


def _is_simple(value: Any) -> bool:
    """RFC 8785 differs from the standard library only in writing fractions and in sorting keys by UTF-16."""
    kind = type(value)
    if kind is dict:
        return all(type(key) is str and key.isascii() for key in value) and all(
            map(_is_simple, value.values())
        )
    if kind is list or kind is tuple:
        return all(map(_is_simple, value))
    if kind is int:
        return bool(abs(value) <= MAX_EXACT_INTEGER)
    return value is None or isinstance(value, (str, bool, UUID, date))


_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"), default=plain)
