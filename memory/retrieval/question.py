"""A query, read into the terms that say who it is about and those that say what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory.retrieval.terms import terms, word_list

#: Each term is looked for in every passage. A pasted document is still matched by meaning.
MOST_TERMS = 48


def _term_lines(name: str) -> list[list[str]]:
    return [terms(" ".join(line)) for line in word_list(name)]


_OVERVIEW = frozenset(term for line in _term_lines("overview_words.txt") for term in line)
_RELATED = {term: group for group in _term_lines("related_words.txt") for term in group}
_NARROWER = {term: rest for term, *rest in _term_lines("narrower_words.txt")}
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Keyword:
    #: Any one of these terms is a match.
    forms: tuple[str, ...]
    #: It is part of the name of a subject that is being read, so it says nothing of the topic.
    is_name: bool


@dataclass(frozen=True)
class Question:
    keywords: tuple[Keyword, ...]
    #: The query's own words for the subjects that it names.
    name: str
    #: It asks about a subject and no topic, so everything is relevant.
    is_overview: bool


def read_question(query: str, names: Sequence[str]) -> Question:
    name_terms = {term for name in names for term in terms(name)}
    asked = list(dict.fromkeys(terms(query)))[:MOST_TERMS]
    keywords = (Keyword(_forms(term), term in name_terms) for term in asked)
    named = name_terms.intersection(asked)
    naming = [word for word in _WORD.findall(query) if named and set() < set(terms(word)) <= named]
    return Question(
        keywords=tuple(dict.fromkeys(keywords)),
        name=" ".join(dict.fromkeys(naming)),
        is_overview=bool(asked) and set(asked) <= name_terms | _OVERVIEW,
    )


def _forms(term: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*_RELATED.get(term, [term]), *_NARROWER.get(term, ())]))
