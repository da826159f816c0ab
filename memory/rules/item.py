"""The thing being checked: a meal, a deployment, any planned action."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from memory.food.dish import Dish, read_dish
from memory.food.vocabulary import Terms


@dataclass(frozen=True)
class Item:
    id: str = ""
    name: str = ""
    ingredients: str | Sequence[str] | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    terms: Terms = ()
    # Not a cached_property: before Python 3.12 its one lock makes every thread wait for the longest label.
    _read: list[Dish] = field(default_factory=list, init=False, repr=False, compare=False)

    @property
    def dish(self) -> Dish:
        """The item read as food: once, and only if a food rule asks."""
        if not self._read:
            self._read.append(read_dish(self.name, self.ingredients, self.terms))
        return self._read[0]
