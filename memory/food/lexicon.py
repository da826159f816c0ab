"""The data files compiled into a tree of phrases, once per process."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from memory.food import datafiles
from memory.food.datafiles import DATA, LANGUAGES, Phrase
from memory.food.spelling import singulars, uninflected
from memory.food.taxonomy import foods

# Stands where a food would, for a prepared part that hides its contents.
VAGUE = "vague"


class Strength(IntEnum):
    LOOSELY = 0  # likely in a cook's list; a maker's label would have declared it: milk in "chocolate"
    LIKELY = 1  # often in it: cashew in korma
    USUALLY = 2  # in it unless the label shows otherwise: egg in mayonnaise
    ALWAYS = 3  # what it is made of: milk in whey


class Meaning(NamedTuple):
    food: str
    strength: Strength


@dataclass(slots=True)
class Entry:
    """What a phrase means. The entries of longer phrases hang below it, by their next word."""

    longer: dict[str, "Entry"] = field(default_factory=dict)
    is_phrase: bool = False
    meanings: tuple[Meaning, ...] = ()
    local: tuple[tuple[str, Meaning], ...] = ()  # only in a text of that language: "pain"
    name_of: str = ""
    is_food: bool = False
    hides: bool = False  # the words inside it have no meaning of their own
    clears: tuple[str, ...] = ()  # the words inside it do not mean these foods
    cues: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Lexicon:
    root: Entry
    forms: Mapping[str, str]  # every known word, to the form that phrases use
    languages: Mapping[str, set[str]]  # by that form

    def entry(self, phrase: Phrase) -> Entry | None:
        entry = self.root
        for word in phrase:
            if word not in entry.longer:
                return None
            entry = entry.longer[word]
        return entry if entry.is_phrase else None


def branch(root: Entry, phrase: Phrase) -> Entry:
    entry = root
    for word in phrase:
        entry = entry.longer.get(word) or entry.longer.setdefault(word, Entry())
    entry.is_phrase = True
    return entry


@cache
def lexicon() -> Lexicon:
    sections = list(_sections())
    spoken: dict[str, set[str]] = {language: set() for language in LANGUAGES}
    for language, _, phrases in sections:
        spoken[language].update(*phrases)
    forms = _forms(sections, spoken)
    languages: dict[str, set[str]] = defaultdict(set)
    for language, words in spoken.items():
        for word in words:
            languages[forms[word]].add(language)
    root = Entry()
    for language, heading, phrases in sections:
        if heading not in ("words", "exact"):
            entries = [branch(root, tuple([forms[word] for word in phrase])) for phrase in phrases]
            _define(entries, heading, language)
    return Lexicon(root, forms, dict(languages))


def _forms(sections: list[tuple[str, str, list[Phrase]]], spoken: dict[str, set[str]]) -> dict[str, str]:
    """Inflections lead to their word. Otherwise "Gersten", known from "Gersten Mehl", would not be barley."""
    known = set[str]().union(*spoken.values())
    exact = {word for _, heading, phrases in sections if heading == "exact" for (word,) in phrases}
    alone = {phrase[0] for _, _, phrases in sections for phrase in phrases if len(phrase) == 1}
    # These are words in their own right: "pulpa" is no form of "pulpo".
    plain = spoken["en"].union(*(phrases[0] for _, heading, phrases in sections if heading == "words"))
    forms = {}
    for word in known:
        stems = [] if word in exact else [stem for stem in singulars(word) if stem in known]
        if not stems and word not in alone and word not in plain:
            stems = [s for s, language in uninflected(word) if s in alone and {s, word} <= spoken[language]]
        forms[word] = stems[0] if stems else word
    return {word: forms[form] for word, form in forms.items()}


def _sections() -> Iterator[tuple[str, str, list[Phrase]]]:
    for key, food in foods().items():
        for language, names in food.names.items():
            yield language, f"name: {key}", datafiles.phrases(names)
    for language in LANGUAGES:
        for path in sorted((DATA / language).glob("*.txt")):
            for heading, body in datafiles.sections(path):
                if heading == "words":
                    yield language, heading, [tuple(datafiles.words(body))]
                else:
                    yield language, heading, datafiles.phrases(body)


def _define(entries: list[Entry], heading: str, language: str) -> None:
    kind, _, rest = heading.partition(": ")
    if kind == "name":
        for entry in entries:
            entry.name_of = entry.name_of or rest
            entry.is_food = entry.hides = True
            _add(entry, Meaning(rest, Strength.ALWAYS))
    elif kind in ("cue", "base", "blank", "additive"):
        for entry in entries:
            entry.cues |= {rest or kind}
            entry.is_food |= kind == "base"
    elif kind == "foods":
        for entry in entries:
            entry.is_food = entry.hides = True
    elif kind == "local":
        for entry in entries:
            entry.local += ((language, _meaning(rest)),)
    elif kind.startswith("not "):
        cleared = tuple(_meaning(part.removeprefix("not ")).food for part in kind.split(", "))
        for entry in entries:
            entry.clears += cleared
    else:
        for meaning in map(_meaning, kind.split(", ")):
            for entry in entries:
                entry.is_food |= meaning.food != VAGUE
                _add(entry, meaning)


def _add(entry: Entry, meaning: Meaning) -> None:
    if meaning not in entry.meanings:
        entry.meanings += (meaning,)


def _meaning(text: str) -> Meaning:
    strength, _, food = text.rpartition(" ")
    if food == VAGUE:
        return Meaning(VAGUE, Strength.LIKELY)
    if food not in foods():
        raise ValueError(f"The heading [{text}] names a food that foods.txt lacks.")
    return Meaning(food, Strength[strength.upper() or "ALWAYS"])
