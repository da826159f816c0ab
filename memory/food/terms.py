"""A workspace's own words for foods."""

from functools import lru_cache

from memory.food.lexicon import Entry, Meaning, Strength, branch
from memory.food.tokens import PUNCTUATION, tokenise

# (term, the key of the food that it means)
Terms = tuple[tuple[str, str], ...]


@lru_cache(maxsize=256)
def term_tree(terms: Terms) -> Entry:
    root = Entry()
    for term, food in terms:
        # With hyphens for spaces the same term may be read as one word.
        for words in {tuple(tokenise(spelling).words) for spelling in (term, "-".join(term.split()))}:
            if PUNCTUATION.issuperset(words):
                continue
            entry = branch(root, words)
            entry.meanings += (Meaning(food, Strength.ALWAYS),)
            entry.name_of = entry.name_of or food
    return root
