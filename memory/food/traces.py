"""Trace warnings: "may contain nuts", "made in a facility that handles peanuts"."""

from memory.food.scan import Scan
from memory.food.taxonomy import covers
from memory.food.tokens import CLOSE, COLON, COMMA, DASH, LINE, OPEN, PUNCTUATION, SLASH, STOP, Kind


def apply_traces(scan: Scan) -> None:
    reached = 0
    for cue in scan.cues_for("trace"):
        if cue.start >= reached:
            reached = _end_of_warning(scan, cue.end)
            for hit in scan.between(cue.end, reached):
                hit.trace = True
    reached = 0
    for cue in scan.cues_for("trace after"):
        start = cue.start
        while start > reached and scan.word(start - 1) not in PUNCTUATION:
            start -= 1
        reached = cue.end
        if _lists_only_foods(scan, start, cue.start):
            for hit in scan.between(start, cue.start):
                hit.trace = True


def _end_of_warning(scan: Scan, start: int) -> int:
    """A warning runs to the end of its sentence or bracket, but past a comma only over bare names of foods.

    Otherwise "may contain nuts, milk powder, sugar" would turn real ingredients into traces.
    """
    words = scan.tokens.words
    depth, comma, at = 0, None, start
    for at in range(start, len(words) + 1):
        word = scan.word(at)
        ends = word in ("", STOP, LINE) or (word == CLOSE and depth == 0) or _says_contains(scan, at)
        if ends or (word == COMMA and depth == 0):
            if comma is not None and not _lists_only_foods(scan, comma + 1, at):
                return comma
            if ends:
                break
            comma = at
        depth += (word == OPEN) - (word == CLOSE)
    return at


def _says_contains(scan: Scan, index: int) -> bool:
    return scan.has(index, "contains") or (scan.word(index) == "ingredient" and scan.word(index + 1) == COLON)


def _lists_only_foods(scan: Scan, start: int, end: int) -> bool:
    named_until = start
    for index in range(start, end):
        for hit in scan.starting.get(index, ()):
            if hit.entry.name_of and not covers("meat", hit.entry.name_of):
                named_until = max(named_until, hit.end)
        harmless = (
            scan.word(index) in (OPEN, CLOSE, COMMA, SLASH, DASH) or scan.tokens.kinds[index] is Kind.MISSPELT
        )
        if index >= named_until and not harmless and not scan.has(index, "filler", "and", "or", "trace"):
            return False
    return True
