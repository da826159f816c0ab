"""A food that must not be served."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from memory.food.naming import NamingError, food_key
from memory.food.vocabulary import covers, is_known, label
from memory.rules.food_findings import explain, reading_gaps
from memory.rules.item import Item
from memory.rules.rule import CLEAR, Finding, Rule, RuleError, Unchecked, Violation, one_of

SEVERITIES = ("mild", "moderate", "severe")


@dataclass(frozen=True, kw_only=True)
class AllergenRule(Rule):
    type: ClassVar[str] = "allergen"
    keys: ClassVar[tuple[str, ...]] = ("allergen", "severity")

    allergen: str
    severity: str

    @classmethod
    def parse(cls, data: Mapping[str, Any], *, level: str, stored: bool) -> Self:
        written = data.get("allergen")
        if not isinstance(written, str):
            raise RuleError("allergen", "Name one food, such as cashew.")
        try:
            allergen = food_key(written)
            if not stored:
                _require_self_match(written, allergen)
        except NamingError as error:
            if not stored:
                raise RuleError("allergen", str(error)) from error
            allergen = written
        severity = one_of(data.get("severity", "severe"), SEVERITIES, "severity")
        return cls(allergen=allergen, severity=severity, level=level)

    def as_json(self) -> dict[str, Any]:
        return {"type": self.type, "allergen": self.allergen, "severity": self.severity, "level": self.level}

    def noun(self) -> str:
        return f"{label(self.allergen)} allergy"

    def sentence(self) -> str:
        food = label(self.allergen)
        if self.severity == "severe" or self.level == "warn":
            text = f"{self.verb} anything that contains {food}, is likely to, or may contain traces of it"
        else:
            text = (
                f"Block anything that contains {food}, and warn if it is only likely to or may contain traces"
            )
        text += f" ({self.severity})."
        if not is_known(self.allergen):
            text += f" The vocabulary has no other names for “{food}”, so only that spelling is matched."
        return text

    def judge(self, item: Item) -> Finding:
        dish = item.dish
        severe = self.severity == "severe"
        unchecked = reading_gaps(dish)
        if severe and dish.vague:
            unchecked += tuple(
                Unchecked("vague_ingredient", f"“{part}” does not say what is in it.") for part in dish.vague
            )
        sighting = dish.find(self.allergen)
        if sighting is None:
            return Finding((), unchecked) if unchecked else CLEAR
        level = self.level if severe or sighting.certainty == "contains" else "warn"
        explanation = explain(sighting)
        if sighting.food != self.allergen and covers(self.allergen, sighting.food):
            explanation += f" That counts as {label(self.allergen)}."
        return Finding((Violation(level, sighting.certainty, sighting.matched, explanation),), unchecked)


def _require_self_match(written: str, allergen: str) -> None:
    """Orzo is barley in Italian and pasta in English, and a rule must catch its writer's own word."""
    word = written.strip().strip('"')
    if (
        not is_known(written)
        and Item("", "", f"water, salt and pepper, {word}", {}).dish.find(allergen) is None
    ):
        raise NamingError(
            f"That would be read as {label(allergen)}, and would not catch “{word}” in an English list. "
            "Name the food itself, or put a word in quotes to match that spelling only."
        )
