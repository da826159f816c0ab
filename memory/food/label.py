"""One text read from start to finish: its phrases, then the claims, warnings and lists around them."""

from dataclasses import dataclass
from itertools import pairwise

from memory.food.claims import apply_claims
from memory.food.lexicon import Entry
from memory.food.scan import Scan, scan
from memory.food.sublists import apply_sublists
from memory.food.taxonomy import covers
from memory.food.tokens import Tokens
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
        # The second word of "almond nuts" or "cod fish" adds no other kind.
        if first.end == second.start and first.entry.name_of and second.entry.name_of:
            member, group = first.entry.name_of, second.entry.name_of
            second.specified = bool(first.meanings) and member != group and covers(group, member)
    return Label(found, apply_sublists(found))
