"""The values in a JSON or JSON Lines file, one at a time.

Streaming parsers written in C replace half an emoji with "?" and hold a string of any size. This one walks
only the outer lists itself and leaves each item to the standard library, which does neither.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from endorsement.imports.readers.encoding import lines, opened
from endorsement.imports.readers.limits import BLOCK, MAX_RECORD_CHARACTERS
from endorsement.imports.readers.rows import FileError, Place, Problem

# Keys under which other systems wrap the list of what they hold.
LISTS = frozenset({"results", "memories", "facts", "entities", "relations", "entry", "items", "data"})

_NOISE = re.compile(r"(?:[\s\ufeff]+|(?://|#|```)[^\r\n]*)*+")
_START = re.compile(r'\{\s*["}]|\[\s*[\]{]')
# Among so many lines a JSON Lines file has a sound one, and an indented document has none.
_LINES_SAMPLED = 20


@dataclass(frozen=True, slots=True)
class Item:
    place: Place
    value: Any


class RepeatedKey(dict[str, Any]):
    """An object that gives `key` two values, of which `json` would silently keep the last."""

    key: str


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(pairs)
    if len(plain) == len(pairs):
        return plain
    marked = RepeatedKey(plain)
    marked.key = next((key for key, value in pairs if plain[key] != value), "")
    return marked if marked.key else plain


_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def _after_noise(text: str, start: int = 0) -> int:
    found = _NOISE.match(text, start)
    return found.end() if found else start


def looks_like_json(head: str) -> bool:
    return bool(_START.match(head, _after_noise(head)))


def _lines(file: IO[bytes], encoding: str) -> Iterator[str | None]:
    return (line and line[_after_noise(line) :].rstrip() for line in lines(file, encoding))


def is_json_lines(file: IO[bytes], encoding: str) -> bool:
    """True when an early line is an object by itself, and the file does not open a list around it."""
    filled = (line for line in _lines(file, encoding) if line != "")
    for number, line in enumerate(islice(filled, _LINES_SAMPLED)):
        if line is None:
            continue
        if number == 0 and (line.startswith("[") or line == "{" or line.endswith("[")):
            return False
        if line.startswith("{") and not isinstance(parsed := _parse_line(line, 0), Problem):
            # A whole export on one line is a document, so that its items get numbers of their own.
            return number > 0 or not any(isinstance(parsed.value.get(key), list) for key in LISTS)
    return False


def line_items(file: IO[bytes], encoding: str) -> Iterator[Item | Problem]:
    for number, line in enumerate(_lines(file, encoding), start=1):
        if line is None:
            yield Problem(Place("line", number), "The line is longer than 5 MB.")
        elif line:
            yield _parse_line(line, number)


def _parse_line(line: str, number: int) -> Item | Problem:
    place = Place("line", number)
    try:
        return Item(place, _DECODER.decode(line.removesuffix(",")))
    except json.JSONDecodeError as error:
        return Problem(place, f"It is not valid JSON at column {error.pos + 1}: {_fault(error)}.")
    except (ValueError, RecursionError):
        return Problem(place, "Its JSON is nested too deeply, or has a number that is too long.")


def _fault(error: json.JSONDecodeError) -> str:
    if error.doc[error.pos : error.pos + 1] in ("}", "]") and error.doc[: error.pos].rstrip().endswith(","):
        return "A comma follows the last item"
    return error.msg.removesuffix(" at").removesuffix(" starting")


def document_items(file: IO[bytes], encoding: str, envelope: dict[str, Any]) -> Iterator[Item]:
    """The items of the document's lists, or the document itself. What surrounds them goes in `envelope`."""
    with opened(file, encoding) as text:
        for number, value in enumerate(_Document(text).values(envelope), start=1):
            yield Item(Place("item", number), value)


class _Document:
    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._buffer = ""
        self._at = 0
        self._lines_dropped = 0

    def values(self, envelope: dict[str, Any]) -> Iterator[Any]:
        while opening := self._peek():
            if opening == "[":
                yield from self._list()
            elif opening == "{":
                yield from self._object(envelope)
            else:
                raise self._broken("Expecting an object or a list")
            self._take(",")

    def _list(self) -> Iterator[Any]:
        self._take("[")
        while not self._take("]"):
            yield self._value()
            self._separator("]")

    def _object(self, envelope: dict[str, Any]) -> Iterator[Any]:
        self._take("{")
        pairs, wrapped, size = [], False, 0
        while not self._take("}"):
            key = self._value()
            if not isinstance(key, str) or not self._take(":"):
                raise self._broken("Expecting a key and a colon")
            if key in LISTS and self._peek() == "[":
                wrapped = True
                yield from self._list()
            else:
                pairs.append((key, self._value()))
                size += len(str(pairs[-1]))
                if size > MAX_RECORD_CHARACTERS:
                    raise self._broken("An object is larger than 5 MB")
            self._separator("}")
        if wrapped:
            envelope.clear()
            envelope.update(pairs)
        else:
            yield _object(pairs)

    def _separator(self, closing: str) -> None:
        if not self._take(",") and self._peek() != closing:
            raise self._broken(
                f"Expecting a comma or {closing}" if self._peek() else "The file ends too soon"
            )

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                # Only more text can tell a broken value from one that the buffer has cut short.
                if error.pos - self._at > MAX_RECORD_CHARACTERS - BLOCK:
                    raise self._broken("An item is larger than 5 MB") from None
                if len(self._buffer) - self._at <= MAX_RECORD_CHARACTERS and self._fill():
                    continue
                self._at = error.pos
                raise self._broken(_fault(error)) from None
            except (ValueError, RecursionError):
                raise self._broken("An item is nested too deeply, or has a number that is too long") from None
            cut_number = isinstance(value, int | float) and len(self._buffer) - end < len("e+0")
            if not cut_number or not self._fill():
                self._at = end
                return value

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _peek(self) -> str:
        """The next character that counts, or "" at the end of the file."""
        while (end := _after_noise(self._buffer, self._at)) == len(self._buffer):
            if end - self._at > MAX_RECORD_CHARACTERS:
                raise self._broken("More than 5 MB hold no value")
            if not self._fill():
                return ""
        self._at = end
        return self._buffer[end]

    def _fill(self) -> bool:
        block = self._text.read(BLOCK)
        if block:
            self._lines_dropped += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + block, 0
        return bool(block)

    def _broken(self, reason: str) -> FileError:
        line = self._lines_dropped + self._buffer.count("\n", 0, self._at) + 1
        return FileError(f"The file is not valid JSON at line {line}: {reason}.")
