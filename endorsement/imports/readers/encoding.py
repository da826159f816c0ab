"""Finding a text file's encoding, and reading it a line at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from endorsement.imports.readers.limits import BLOCK, MAX_RECORD_CHARACTERS
from endorsement.imports.readers.options import Option
from endorsement.imports.readers.rows import FileError, Notes, quoted

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
# What Excel writes in Western Europe and the Americas: on Windows, and on a Mac.
_WESTERN = ("cp1252", "mac_roman")
_ELSEWHERE = ("cp1252", "cp850", "cp1250", "cp1251", "cp932", "gb18030", "cp949")
# So many accented words tell one encoding from another; more only cost time.
_WORDS_SAMPLED = 200

_HIGH_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
_LOWER = "a-zà-öø-ÿœšžß"
_UPPER = "A-ZÀ-ÖØ-ÞŒŠŽŸ"
_PUNCTUATION = "\xa0\u2013\u2014\u2018\u2019\u201c\u201d\u201e…•«»°€£¥§©®™½¼¾µ·¿¡ºª±\u00d7\u00b4"
_WESTERN_WORD = re.compile(f"[{_LOWER}{_UPPER}{_PUNCTUATION}]+")
# Text in the wrong encoding has runs of accents, capitals inside words, or signs where letters belong.
_LETTER = f"[{_LOWER}{_UPPER}]"
_MISREAD = re.compile(
    f"[À-ÿ]{{3}}|[{_LOWER}][À-ÞŒŠŽŸ]|^[à-ÿ][A-Z]|[{_UPPER}]{{2}}[{_LOWER}]"
    f"|{_LETTER}[\u2018\u201e¿¡]|{_LETTER}[\u201c\u201d•§©®½¼¾±«»·]{_LETTER}|[£¥]{_LETTER}"
)


def find_encoding(file: IO[bytes], chosen: str, notes: Notes, *, fallback: str = "") -> str:
    """`fallback` is used when the bytes fit no encoding well; without one the user is asked."""
    file.seek(0)
    head = file.read(4096)
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    if chosen:
        return _known(chosen)
    if wide := _unmarked_utf16(head):
        return wide
    if _mostly_utf8(file):
        return "utf-8"
    words = _high_words(file)
    for name in _WESTERN:
        if all(_looks_western(word, name) for word in words):
            example = quoted(words[0].decode(name))
            notes.add(f"The file is not UTF-8. It was read as {name}, which gives {example}.")
            return name
    if fallback:
        return fallback
    word = next(word for word in words if not _looks_western(word, _WESTERN[0]))
    raise FileError(
        f"The file is not UTF-8, and its encoding is unclear: {_readings(word)}.", Option.ENCODING
    )


def _known(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=name)
    except (LookupError, ValueError):
        raise FileError(f"There is no encoding called {quoted(name)}.", Option.ENCODING) from None
    return codecs.lookup(name).name


def _unmarked_utf16(head: bytes) -> str:
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 and min(even, odd) <= len(head) // 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return ""


def _mostly_utf8(file: IO[bytes]) -> bool:
    """A few stray bytes in UTF-8 spoil their own rows, not the file."""
    file.seek(0)
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    good = bad = 0
    while block := file.read(BLOCK):
        if not block.isascii():
            text = decoder.decode(block)
            good += _DECODED.subn("", text)[1]
            bad += _UNDECODED.subn("", text)[1]
    return good >= bad


def _high_words(file: IO[bytes]) -> list[bytes]:
    file.seek(0)
    words: dict[bytes, None] = {}
    while len(words) < _WORDS_SAMPLED and (block := file.read(BLOCK)):
        if not block.isascii():
            words.update((word, None) for word in _HIGH_WORD.findall(block) if not word.isascii())
    return list(words)


def _looks_western(word: bytes, encoding: str) -> bool:
    text = word.decode(encoding, "replace")
    return bool(_WESTERN_WORD.fullmatch(text)) and not _MISREAD.search(text)


def _readings(word: bytes) -> str:
    readings = ((name, word.decode(name, "replace")) for name in _ELSEWHERE)
    return "one word reads " + ", ".join(
        f"{quoted(text)} in {name}"
        for name, text in readings
        if name == _ELSEWHERE[0] or "\ufffd" not in text
    )


@contextmanager
def opened(file: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """The file's text from its start. Bytes that do not decode become lone surrogates, for rows to report."""
    file.seek(0)
    errors = "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
    text = io.TextIOWrapper(file, encoding=encoding, errors=errors, newline="")
    try:
        yield text
    except UnicodeError:
        raise FileError(f"The file is damaged, or is not {encoding} text.", Option.ENCODING) from None
    finally:
        if not file.closed:
            text.detach()


def lines(file: IO[bytes], encoding: str) -> Iterator[str | None]:
    """Each line with its ending, or None for one that is too long to hold."""
    with opened(file, encoding) as text:
        while line := text.readline(MAX_RECORD_CHARACTERS):
            if len(line) < MAX_RECORD_CHARACTERS:
                yield line
                continue
            while line and not line.endswith(("\n", "\r")):
                line = text.readline(BLOCK)
            yield None
