"""From the food that a person names to the key that a rule holds."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache, lru_cache

from memory.food.datafiles import entries
from memory.food.lexicon import VAGUE, Strength
from memory.food.scan import Hit, scan
from memory.food.spelling import fold, one_slip_apart
from memory.food.taxonomy import foods, is_allergen, is_known, label
from memory.food.tokens import PUNCTUATION, Kind, tokenise

MAX_NAME = 60
# "Cashw", "penut" and "seseme" are above this; "saffron" against "salmon" is well below.
MIN_RESEMBLANCE = 0.8


class NamingError(ValueError):
    """The words would make a rule that enforces less than its writer believes."""


@lru_cache(maxsize=2048)
def food_key(written: str) -> str:
    """The vocabulary's key for the food, or the words themselves for a food that it lacks."""
    text = " ".join(written.lower().split())
    if not 0 < len(text) <= MAX_NAME or not any(letter.isalpha() for letter in text):
        raise NamingError(f"Name one food, such as cashew, in at most {MAX_NAME} characters.")
    if is_known(text) or (text[0] == text[-1] == '"'):
        return text
    found = scan(tokenise(text))
    tokens = found.tokens
    if meant := resembled_food(text):
        raise NamingError(
            f'Did you mean {label(meant)}? To match this spelling only, put it in quotes: "{text}".'
        )
    named = list(dict.fromkeys(food for hit in outermost(found.hits) if (food := food_of(hit))))
    joined = any(found.has(i, "and", "or") or word in PUNCTUATION for i, word in enumerate(tokens.words))
    if len(named) == 1 and not (joined and len(outermost(found.hits)) > 1):
        return named[0]
    if named or joined:
        raise NamingError("A rule names one food. Make a rule for each.")
    if Kind.FOREIGN in tokens.kinds:
        raise NamingError("Name the food in English, French, German, Spanish or Italian.")
    if not any(hit.entry.is_food for hit in found.hits) and Kind.UNKNOWN not in tokens.kinds:
        raise NamingError(
            f'That is not the name of a food. To match these words, put them in quotes: "{text}".'
        )
    return text


def outermost(hits: list[Hit]) -> list[Hit]:
    """The hits that no longer one holds. They come by start, longest first."""
    kept: list[Hit] = []
    for hit in hits:
        if not kept or hit.end > kept[-1].end:
            kept.append(hit)
    return kept


def food_of(hit: Hit) -> str:
    """The one food that the words are, or are made of: kaju, tahini, whey. A dish has none."""
    if hit.entry.name_of and hit.meanings:
        return hit.entry.name_of
    return next(
        (food for food, strength in hit.meanings if strength is Strength.ALWAYS and food != VAGUE), ""
    )


def resembled_food(text: str) -> str:
    """The food whose name these words seem to misspell, or ""."""
    tokens = tokenise(text)
    strange = [i for i, kind in enumerate(tokens.kinds) if kind in (Kind.MISSPELT, Kind.UNKNOWN)]
    if not strange:
        return ""
    names = _english_names()
    for word in (fold(text), *(fold(tokens.written(i, i + 1)) for i in strange)):
        close = get_close_matches(word.removesuffix("s"), names, n=1, cutoff=MIN_RESEMBLANCE)
        close = close or [name for name in names if name[0] == word[0] and one_slip_apart(word, name)]
        # People seldom get the first letter wrong, but with an allergen it is not worth the risk: "kashew".
        if close and (close[0][0] == word[0] or is_allergen(names[close[0]])):
            return names[close[0]]
    misspelt = (hit for hit in scan(tokens).hits if tokens.kinds[hit.start] is Kind.MISSPELT and hit.meanings)
    return next((hit.meanings[0].food for hit in misspelt), "")


@cache
def _english_names() -> Mapping[str, str]:
    return {fold(name): key for key, food in foods().items() for name in entries(food.names["en"])}
