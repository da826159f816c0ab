"""The thing being checked: a meal, a deployment, any planned action."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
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

    @cached_property
    def dish(self) -> Dish:
        """The item read as food: once, and only if a food rule asks."""
        return read_dish(self.name, self.ingredients, self.terms)
