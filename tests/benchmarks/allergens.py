"""Recall and precision of the allergen rule on ingredient lists with declared allergens.

ONRECORD_TEST_DATA=DIR python -m tests.benchmarks.allergens [--disagreements]
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memory.food.vocabulary import ALLERGEN_GROUPS
from memory.rules import Item, parse_rule

MIN_RECALL = 0.975
MIN_PRECISION = 0.93
MAX_UNREADABLE = 0.02
MAX_UNCHECKED = 0.10

US_ALLERGENS = ("milk", "egg", "fish", "crustacean", "tree_nut", "peanut", "wheat", "soy", "sesame")
INVENTED = Path(__file__).parents[1] / "rules" / "cases" / "labels.txt"
MENUS = INVENTED.with_name("menus.txt")

Row = Mapping[str, Any]


@dataclass
class Score:
    counts: Counter[str] = field(default_factory=Counter)
    disagreements: list[str] = field(default_factory=list)

    @property
    def recall(self) -> float:
        return self.counts["declared and flagged"] / self.counts["declared"]

    @property
    def precision(self) -> float:
        return self.counts["asserted and declared"] / self.counts["asserted"]

    def share(self, outcome: str) -> float:
        return self.counts[outcome] / self.counts["english"]

    def summary(self) -> str:
        return (
            f"recall {self.recall:.3f} of {self.counts['declared']}, "
            f"precision {self.precision:.3f} of {self.counts['asserted']}; "
            f"of {self.counts['english']} English rows {self.share('unreadable'):.1%} unreadable, "
            f"{self.share('unchecked'):.1%} with any unchecked code"
        )


def score(rows: Iterable[Row]) -> Score:
    """One count for each row and allergen in its scope. A declared trace is left out of precision."""
    result = Score()
    counts = result.counts
    for row in rows:
        item = Item(row["id"], row.get("name", ""), row["text"])
        gaps: dict[str, str] = {}
        for key in row["scope"]:
            finding = parse_rule({"type": "allergen", "allergen": key}).judge(item)
            gaps |= {gap.code: gap.detail for gap in finding.unchecked}
            declared, flagged = key in row["allergens"], bool(finding.violations)
            counts["declared"] += declared
            counts["declared and flagged"] += declared and flagged
            if declared and not flagged:
                result.disagreements.append(f"missed {key} in {row['id']}: {row['text']}")
            for violation in finding.violations:
                if violation.certainty != "may_contain" and (declared or key not in row["traces"]):
                    counts["asserted"] += 1
                    counts["asserted and declared"] += declared
                    if not declared:
                        found = f"{violation.certainty}, {violation.matched!r}"
                        result.disagreements.append(f"undeclared {key} in {row['id']}: {found}")
        if row["lang"] == "en":
            counts["english"] += 1
            counts["unreadable"] += "unreadable" in gaps
            counts["unchecked"] += bool(gaps)
            result.disagreements += [f"{code} in {row['id']}: {detail}" for code, detail in gaps.items()]
    return result


def public_rows() -> list[Row] | None:
    folder = os.environ.get("ONRECORD_TEST_DATA")
    if not folder:
        return None
    return [json.loads(line) for line in (Path(folder) / "allergens.jsonl").read_text("utf-8").splitlines()]


def invented_rows(path: Path = INVENTED, scope: Sequence[str] = US_ALLERGENS) -> list[Row]:
    lines = (line.split("|") for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    common = {"lang": "en", "scope": scope, "traces": ()}
    return [
        {"id": name.strip(), "name": name, "text": text, "allergens": declared.split(), **common}
        for name, text, declared in lines
    ]


def menu_rows() -> list[Row]:
    return invented_rows(MENUS, ALLERGEN_GROUPS)


def main() -> int:
    public = public_rows()
    sets = {"invented, model-labelled": invented_rows(), "menus, model-labelled": menu_rows()}
    if public is None:
        print("ONRECORD_TEST_DATA is not set, so the public labels are left out.")
    else:
        sets["public labels"] = public
        sets["of those, USDA"] = [row for row in public if row["source"] == "usda_branded"]
    met = True
    for name, rows in sets.items():
        result = score(rows)
        print(f"{name} ({len(rows)} rows): {result.summary()}")
        if "--disagreements" in sys.argv:
            print(*sorted(result.disagreements), sep="\n")
        if rows is public:
            met = result.recall >= MIN_RECALL and result.precision >= MIN_PRECISION
            met &= result.share("unreadable") <= MAX_UNREADABLE and result.share("unchecked") <= MAX_UNCHECKED
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
