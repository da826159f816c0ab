"""An action that must not happen when all of some conditions hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from memory.rules.conditions import Condition
from memory.rules.item import Item
from memory.rules.rule import CLEAR, Finding, Rule, RuleError, Unchecked, Violation

# The rule is read back to a person as one sentence.
MAX_CONDITIONS = 20


@dataclass(frozen=True, kw_only=True)
class ForbidRule(Rule):
    type: ClassVar[str] = "forbid"
    keys: ClassVar[tuple[str, ...]] = ("when",)

    when: tuple[Condition, ...]

    @classmethod
    def parse(cls, data: Mapping[str, Any], *, level: str, stored: bool) -> Self:
        when = data.get("when")
        if not isinstance(when, list | tuple) or not 0 < len(when) <= MAX_CONDITIONS:
            raise RuleError("when", f"Give a list of 1 to {MAX_CONDITIONS} conditions.")
        return cls(when=tuple(Condition.parse(c, f"when.{i}") for i, c in enumerate(when)), level=level)

    def as_json(self) -> dict[str, Any]:
        return {"type": self.type, "when": [c.as_json() for c in self.when], "level": self.level}

    def sentence(self) -> str:
        return f"{self.verb} anything where {self._conditions()}."

    def judge(self, item: Item) -> Finding:
        answers = [condition.holds(item.fields) for condition in self.when]
        if False in answers:
            return CLEAR
        unread = dict.fromkeys(
            c.field for c, answer in zip(self.when, answers, strict=True) if answer is None
        )
        if unread:
            return Finding(unchecked=tuple(_missing(field, item) for field in unread))
        matched = ", ".join(dict.fromkeys(condition.field for condition in self.when))
        return Finding((Violation(self.level, None, matched, f"Not allowed when {self._conditions()}."),))

    def _conditions(self) -> str:
        return " and ".join(condition.phrase() for condition in self.when)


def _missing(field: str, item: Item) -> Unchecked:
    problem = (
        "is missing" if item.fields.get(field) is None else "is not the kind of value that the rule compares"
    )
    return Unchecked("missing_field", f"The field “{field}” {problem}.")
