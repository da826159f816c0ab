"""A diet that leaves out some or all animal products."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from memory.rules.food_findings import explain, reading_gaps
from memory.rules.item import Item
from memory.rules.rule import Finding, Rule, Violation, one_of

DIETS: Mapping[str, tuple[str, ...]] = {
    "vegan": ("animal",),
    "vegetarian": ("meat", "seafood", "slaughter_product"),
    "pescatarian": ("meat", "slaughter_product"),
}
_LEFT_OUT = {
    "vegan": "meat, seafood, milk, egg, honey or another animal product",
    "vegetarian": "meat, seafood or a product of slaughter such as gelatin",
    "pescatarian": "meat or a product of slaughter such as gelatin",
}


@dataclass(frozen=True, kw_only=True)
class DietRule(Rule):
    type: ClassVar[str] = "diet"
    keys: ClassVar[tuple[str, ...]] = ("diet",)

    diet: str

    @classmethod
    def parse(cls, data: Mapping[str, Any], *, level: str, stored: bool) -> Self:
        return cls(diet=one_of(data.get("diet"), DIETS, "diet"), level=level)

    def as_json(self) -> dict[str, Any]:
        return {"type": self.type, "diet": self.diet, "level": self.level}

    def noun(self) -> str:
        return f"{self.diet} diet"

    def sentence(self) -> str:
        return f"{self.verb} anything that is not {self.diet}: {_LEFT_OUT[self.diet]}."

    def judge(self, item: Item) -> Finding:
        unchecked = reading_gaps(item.dish)
        sighting = item.dish.find(*DIETS[self.diet])
        if sighting is None or sighting.certainty == "may_contain":
            return Finding((), unchecked)
        level = self.level if sighting.certainty == "contains" else "warn"
        explanation = f"{explain(sighting)} That is not {self.diet}."
        return Finding((Violation(level, sighting.certainty, sighting.matched, explanation),), unchecked)
