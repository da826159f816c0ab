"""Notice an allergy or intolerance stated in plain words."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from memory.food.vocabulary import foods_in


@dataclass(frozen=True)
class Mention:
    food: str
    kind: Literal["allergy", "intolerance"]
    quote: str
    rule: dict[str, Any] | None


@dataclass(frozen=True)
class Notice:
    critical: bool
    mentions: tuple[Mention, ...] = ()


def notice(text: str, attribute: str = "", value: str = "") -> Notice:
    if not re.search("allerg|intoleran", f"{text} {attribute}".lower()):
        return Notice(False)
    foods = () if "not allergic" in text else sorted(foods_in(f"{text} {value}"))
    rule = {"type": "allergen", "severity": "severe", "level": "block"}
    return Notice(True, tuple(Mention(food, "allergy", text, rule | {"allergen": food}) for food in foods))
