"""Which words of a fact or an episode are searched, and in what pieces."""

import json
import re
from collections.abc import Iterable
from datetime import datetime

from memory.retrieval.terms import terms

#: A fact up to this many characters is one thought, and one vector.
WHOLE_FACT = 400
#: A longer one is cut small, since a vector of many sentences is close to none of them.
FACT_WINDOW = 200
#: About as much as the default model reads.
EPISODE_WINDOW = 1000

# The locale must not change what is indexed.
_MONTHS = "January February March April May June July August September October November December"
_BREAKS = (re.compile(r".*(?:[.!?;]\s|[。\uff01\uff1f\n])", re.DOTALL), re.compile(r".*\s", re.DOTALL))


def fact_windows(text: str) -> list[tuple[int, int]]:
    return windows(text, WHOLE_FACT if len(text) <= WHOLE_FACT else FACT_WINDOW)


def windows(text: str, size: int) -> list[tuple[int, int]]:
    """Cover the text with spans of at most `size` characters, cut after a sentence or else between words."""
    spans = []
    start = 0
    while len(text) - start > size:
        breaks = (pattern.match(text, start + size // 4, start + size) for pattern in _BREAKS)
        stop = next((found.end() for found in breaks if found), start + size)
        spans.append((start, stop))
        start = stop
    return [*spans, (start, len(text))]


def fact_words(window: str, attribute: str, value: object) -> str:
    """A window with the fact's attribute and value, which often name what the sentence only implies."""
    if not attribute:
        return window
    shown = (
        value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    )
    return f"{window} ({attribute.replace('_', ' ')}: {shown[:FACT_WINDOW]})"


def cited_words(episode: str, quote: str) -> str:
    """What a citation adds to a fact. A long document with no quote is about too much else to help."""
    return quote[:EPISODE_WINDOW] or (episode if len(episode) <= EPISODE_WINDOW else "")


def date_terms(moment: datetime | None) -> list[str]:
    return terms(f"{moment.day} {_MONTHS.split()[moment.month - 1]} {moment.year}") if moment else []


def packed(found: Iterable[str]) -> str:
    """The stored form of a passage's terms: each once, with a space on either side."""
    return " ".join(["", *dict.fromkeys(found), ""])
