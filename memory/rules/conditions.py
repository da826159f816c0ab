"""One comparison on one field, in three-valued logic: None means that the field cannot be read."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Any, Self

from memory.rules.rule import RuleError, one_of, refuse_unknown_keys

Scalar = str | int | float | bool

OPERATORS: Mapping[str, str] = {
    "eq": "is",
    "ne": "is not",
    "gt": "is more than",
    "gte": "is at least",
    "lt": "is less than",
    "lte": "is at most",
    "in": "is one of",
    "contains": "contains",
    "glob": "matches",
}
_ORDERINGS: Mapping[str, Callable[[Decimal, Decimal], bool]] = {
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}
# A person has to read the whole rule before endorsing it.
MAX_TEXT = 200
MAX_OPTIONS = 100
# Past this an integer does not survive JSON, and so could not be committed to the ledger.
MAX_EXACT_INTEGER = 2**53 - 1
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?")


@dataclass(frozen=True, slots=True)
class Condition:
    field: str
    op: str
    value: Scalar | tuple[Scalar, ...]

    @classmethod
    def parse(cls, data: object, path: str) -> Self:
        if not isinstance(data, Mapping):
            raise RuleError(path, "A condition is an object with a field, an op and a value.")
        refuse_unknown_keys(data, ("field", "op", "value"), f"{path}.")
        field = data.get("field")
        if not isinstance(field, str) or not 0 < len(field.strip()) <= MAX_TEXT:
            raise RuleError(f"{path}.field", f"Name a field of the item, in at most {MAX_TEXT} characters.")
        op = one_of(data.get("op"), OPERATORS, f"{path}.op")
        return cls(field.strip(), op, _operand(op, data.get("value"), f"{path}.value"))

    def as_json(self) -> dict[str, Any]:
        value = list(self.value) if isinstance(self.value, tuple) else self.value
        return {"field": self.field, "op": self.op, "value": value}

    def phrase(self) -> str:
        values = self.value if isinstance(self.value, tuple) else (self.value,)
        return f"{self.field} {OPERATORS[self.op]} {', '.join(map(_shown, values))}"

    def holds(self, fields: Mapping[str, Any]) -> bool | None:
        actual = fields.get(self.field)
        if isinstance(self.value, tuple):
            return _any(_equal(actual, option) for option in self.value)
        if self.op in _ORDERINGS:
            left, right = _number(actual), _number(self.value)
            return None if left is None or right is None else _ORDERINGS[self.op](left, right)
        if self.op in ("eq", "ne"):
            same = _equal(actual, self.value)
            return None if same is None else same == (self.op == "eq")
        if self.op == "contains" and isinstance(actual, list | tuple):
            return _any(_equal(member, self.value) for member in actual)
        text, wanted = _text(actual), _text(str(self.value))
        if not text:
            return None
        return wanted in text if self.op == "contains" else fnmatchcase(text, wanted)


def _operand(op: str, value: object, path: str) -> Scalar | tuple[Scalar, ...]:
    if op == "in":
        if not isinstance(value, list | tuple) or not 0 < len(value) <= MAX_OPTIONS:
            raise RuleError(path, f"Give a list of 1 to {MAX_OPTIONS} values.")
        return tuple(_scalar(option, path) for option in value)
    if op in _ORDERINGS and _number(value) is None:
        raise RuleError(path, "Give a number to compare with.")
    if op == "glob" and not isinstance(value, str):
        raise RuleError(path, "Give a pattern, such as prod-*.")
    return _scalar(value, path)


def _scalar(value: object, path: str) -> Scalar:
    if isinstance(value, str) and _text(value) and len(value) <= MAX_TEXT:
        return value
    if isinstance(value, int | float) and abs(value) <= MAX_EXACT_INTEGER:
        return value
    raise RuleError(path, f"Give a number, true, false, or text of 1 to {MAX_TEXT} characters.")


def _shown(value: Scalar) -> str:
    return f"“{value}”" if isinstance(value, str) and _number(value) is None else str(value).lower()


def _text(value: object) -> str:
    """Text as it is compared, or "" for anything else. An invisible character must not clear an item."""
    if not isinstance(value, str):
        return ""
    if not value.isascii():
        value = "".join(c for c in unicodedata.normalize("NFKC", value) if unicodedata.category(c) != "Cf")
    return " ".join(value.casefold().split())


def _number(value: object) -> Decimal | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, int):
        return Decimal(value)
    text = repr(value) if isinstance(value, float) else _text(value)
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def _truth(value: object) -> bool | None:
    return value if isinstance(value, bool) else {"true": True, "false": False}.get(_text(value))


def _equal(actual: object, wanted: Scalar) -> bool | None:
    """Compare as the kind of thing that the rule names."""
    if (truth := _truth(wanted)) is not None:
        return None if _truth(actual) is None else _truth(actual) == truth
    if (number := _number(wanted)) is not None:
        return None if _number(actual) is None else _number(actual) == number
    text = _text(actual)
    return text == _text(wanted) if text else None


def _any(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return True if True in seen else None if None in seen else False
