"""A name and its ingredients, read together."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.food.vocabulary import Terms, covers, foods_in, label


@dataclass(frozen=True)
class Sighting:
    food: str
    label: str
    certainty: str
    matched: str
    is_name: bool


@dataclass(frozen=True)
class Dish:
    sightings: tuple[Sighting, ...]
    has_ingredients: bool
    unreadable: str = ""
    vague: tuple[str, ...] = ()

    def find(self, *foods: str) -> Sighting | None:
        return next((s for s in self.sightings for food in foods if covers(food, s.food)), None)


def read_dish(name: str, ingredients: str | Sequence[str] | None, terms: Terms = ()) -> Dish:
    text = ingredients if isinstance(ingredients, str) else ", ".join(ingredients or ())
    words = f"{name} {text}".replace(",", " ").split()
    found = (Sighting(f, label(f), "contains", word, True) for word in words for f in foods_in(word, terms))
    return Dish(tuple(found), bool(text.strip()))
