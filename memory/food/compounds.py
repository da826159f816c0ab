"""Words that the vocabulary lacks whole: compounds ("Vollmilchpulver"), run-ons and misspellings."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from memory.food.lexicon import Strength, lexicon
from memory.food.spelling import one_slip_apart, slips, uninflected
from memory.food.taxonomy import is_allergen

# Shorter words turn up inside others by chance: "ham" in "chamomile". These few are worth the risk.
MIN_PART = 4
_SHORT_PARTS = frozenset("ei ol eis egg soy nut oat rye oil aal rot roh jod kuh bio mus tee reh".split())
# Inside a word that is otherwise unknown, a food has to be longer still, or unmistakable.
MIN_LONE_PART = 6
_LONE_PARTS = frozenset(
    "milk milch nuss nusse soja soya kase senf whey wheat sesam fisch fish sahne molke wurst malz".split()
)
MAX_PART = 20
_JOINTS = ("s", "n", "e", "en", "es", "er")
# In shorter words one slip usually gives another real word: "better", "batter", "butter".
MIN_MISSPELT = 6
_OFTEN_MISSPELT = ("milk", "wheat", "cream", "pecan", "prawn", "whey")


def known_form(word: str) -> str | None:
    forms = lexicon().forms
    if word in forms:
        return forms[word]
    spellings = dict.fromkeys((word, _without_umlaut_e(word)))
    return next((forms[w] for s in spellings for w in (s, *uninflected(s)) if w in forms), None)


def _without_umlaut_e(word: str) -> str:
    return word.replace("ae", "a").replace("oe", "o").replace("ue", "u")


def split(word: str) -> tuple[tuple[str, ...], bool]:
    """The known words inside this one, and whether they account for all of it."""
    for spelling in dict.fromkeys((word, _without_umlaut_e(word))):
        parts, skipped = _cheapest_split(spelling)
        if not skipped:
            return parts, True
    parts, _ = _cheapest_split(word)
    telling = any(len(part) >= MIN_LONE_PART or part in _LONE_PARTS for part in parts)
    return tuple(part for part in parts if len(part) >= MIN_PART) if telling else (), False


def _cheapest_split(word: str) -> tuple[tuple[str, ...], int]:
    """Fewest letters left over, then fewest parts, so "Buchweizen" is never "Buch" and "Weizen"."""
    parts, forms = _parts(), lexicon().forms
    size = len(word)
    # best[i] describes word[i:]: letters skipped, parts used, where the next step starts, the part taken.
    best = [(0, 0, size, "")] * (size + 1)
    for start in range(size - 1, -1, -1):
        choice = (best[start + 1][0] + 1, best[start + 1][1], start + 1, "")
        for end in range(start + 2, min(size, start + MAX_PART) + 1):
            part = word[start:end]
            if part not in parts:
                continue
            joints = _JOINTS if len(part) >= MIN_PART else ()
            for after in (end, *(end + len(joint) for joint in joints if word.startswith(joint, end))):
                if (best[after][0], best[after][1] + 1) <= choice[:2]:
                    choice = (best[after][0], best[after][1] + 1, after, part)
        best[start] = choice
    found, at = [], 0
    while at < size:
        _, _, at, part = best[at]
        if part:
            found.append(forms[part])
    return tuple(found), best[0][0]


@cache
def _parts() -> frozenset[str]:
    return frozenset(w for w in lexicon().forms if len(w) >= MIN_PART or w in _SHORT_PARTS)


def misspelt_allergen(word: str) -> str | None:
    """The word for an allergen that this unknown word is one slip from."""
    if not MIN_PART <= len(word) <= MAX_PART:
        return None
    index = _allergens_by_slip()
    for spelling in (word, word.removesuffix("s")):
        for target in sorted(
            {target for key in (spelling, *slips(spelling)) for target in index.get(key, ())}
        ):
            # A short word with one letter changed is more often another word ("mild", "mill") than a slip.
            changed = len(target) < MIN_MISSPELT and set(target) != set(spelling)
            if target[0] == word[0] and not changed and one_slip_apart(spelling, target):
                return target
    return None


@cache
def _allergens_by_slip() -> Mapping[str, list[str]]:
    index = defaultdict(list)
    for word, entry in lexicon().root.longer.items():
        certain = any(is_allergen(food) and strength > Strength.LIKELY for food, strength in entry.meanings)
        if certain and (len(word) >= MIN_MISSPELT or word in _OFTEN_MISSPELT):
            for key in (word, *slips(word)):
                index[key].append(word)
    return dict(index)
