"""One text read from start to finish: its phrases, then the claims, warnings and lists around them."""

from dataclasses import dataclass
from itertools import pairwise

from memory.food.claims import apply_claims
from memory.food.lexicon import Entry
from memory.food.scan import Hit, Scan, scan
from memory.food.sublists import apply_sublists
from memory.food.taxonomy import covers
from memory.food.tokens import CLOSE, OPEN, Tokens
from memory.food.traces import apply_traces


@dataclass(frozen=True, slots=True)
class Label:
    scan: Scan
    sublists: int


def read_label(tokens: Tokens, extra: Entry | None = None) -> Label:
    found = scan(tokens, extra)
    if found.cues:
        apply_claims(found)
        apply_traces(found)
    for first, second in pairwise(found.hits):
        # The second word of "almond nuts" or "cod (fish)" adds no other kind.
        if second.entry.name_of and first.entry.name_of and _glosses(found, first, second):
            member, group = first.entry.name_of, second.entry.name_of
            second.specified = bool(first.meanings) and member != group and covers(group, member)
    return Label(found, apply_sublists(found))


def _glosses(found: Scan, first: Hit, second: Hit) -> bool:
    if first.end + 1 == second.start:
        return found.word(first.end) == OPEN and found.word(second.end) == CLOSE
    return first.end == second.start
