"""Short ways to put one text to one rule."""

from collections.abc import Sequence

from memory.rules import Finding, Item, Terms, parse_rule

Ingredients = str | Sequence[str] | None


def judge(food: str, ingredients: Ingredients, name: str = "", terms: Terms = (), **options: str) -> Finding:
    rule = parse_rule({"type": "allergen", "allergen": food, **options})
    return rule.judge(Item("meal", name, ingredients, terms=terms))


def certainty(food: str, ingredients: Ingredients, name: str = "", terms: Terms = ()) -> str | None:
    violations = judge(food, ingredients, name, terms).violations
    return violations[0].certainty if violations else None


def codes(finding: Finding) -> list[str]:
    return [gap.code for gap in finding.unchecked]


def table(text: str) -> list[tuple[str, str]]:
    """Lines of `key: case | case`, as (key, case) pairs."""
    lines = (line.split(": ", 1) for line in text.strip().splitlines())
    return [(key, case) for key, cases in lines for case in cases.split(" | ")]
