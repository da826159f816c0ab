"""Whether a sentence affirms the allergy that it speaks of, or denies it, or only asks."""

from memory.food.talk import Sentence

# A denial or a condition further off than this belongs to another clause.
MAX_REACH = 8
_CLAUSE_ENDS = (",", ";", ":", "\n", "-", "(", "")


def is_denied(sentence: Sentence, start: int, end: int) -> bool:
    """`start` to `end` is the allergy word with the foods that stand before and after it."""
    at = _back_over_transparent(sentence, start)
    if sentence.has(at, "ended"):
        # "Has not outgrown her allergy" affirms it.
        return not _is_denial(sentence, _back_over_transparent(sentence, at))
    if _is_denial(sentence, at):
        return True
    for at in range(end, end + MAX_REACH):
        if sentence.has(at, "ended") and sentence.word(at) not in ("used", "grew", "former"):
            return True
        if sentence.has(at, "nothing") and sentence.word(at - 1) == ":" and not sentence.is_word(at + 1):
            return True
        if not (
            sentence.has(at, "transparent", "topic")
            or sentence.word(at) in (":", "came", "back", "now", "since")
        ):
            break
    return False


def _is_denial(sentence: Sentence, index: int) -> bool:
    if sentence.word(index) == "plus":
        return any(sentence.word(at) in ("n", "ne") for at in range(index - 3, index))
    return sentence.has(index, "denial")


def _back_over_transparent(sentence: Sentence, start: int) -> int:
    at = start - 1
    while at > start - MAX_REACH and (sentence.has(at, "transparent", "mild") or sentence.word(at) == "yet"):
        # "Not mildly allergic" and "not a mild allergy" deny only the mildness.
        if sentence.has(at, "mild") and sentence.any_has(at - 2, at, "denial"):
            return at
        at -= 1
    return at


def clause_start(sentence: Sentence, index: int) -> int:
    start = index
    while start > index - 2 * MAX_REACH and sentence.word(start - 1) not in _CLAUSE_ENDS:
        if sentence.has(start - 1, "contrast") or sentence.word(start - 1) in (
            "because",
            "since",
            "as",
            "so",
        ):
            break
        start -= 1
    return start


def is_only_supposed(sentence: Sentence, start: int, end: int) -> bool:
    """A question or a condition. "She is allergic to nuts, what can I cook?" is neither."""
    opening = clause_start(sentence, start)
    conditions = [
        at for at in range(max(opening, start - MAX_REACH), start) if sentence.has(at, "conditional")
    ]
    if conditions and not sentence.any_has(conditions[-1], start, "presupposing"):
        return True
    if any(sentence.has(at, "denial") and sentence.has(at + 1, "believing") for at in range(opening, start)):
        return True
    if sentence.word(len(sentence.words) - 1) != "?":
        return False
    if sentence.any_has(opening, start, "presupposing") or sentence.word(opening - 1) in (
        "because",
        "since",
        "as",
    ):
        return False
    ends_the_question = all(
        sentence.is_word(at) for at in range(end, min(end + MAX_REACH, len(sentence.words) - 1))
    )
    return sentence.has(opening, "asking") or (
        ends_the_question and not sentence.any_has(end, end + 2, "stop")
    )
