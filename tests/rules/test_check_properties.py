"""Seeded random rules and meals, through the API."""

import random
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.food.vocabulary import ALLERGEN_GROUPS, label

MILDEST_FIRST = ["allow", "warn", "unknown", "block"]
PARTS = [
    *(
        "rice",
        "cashews",
        "pesto",
        "ghee",
        "vegan cheese",
        "house sauce",
        "no eggs",
        "free from nuts",
        "bacon",
    ),
    *(
        "may contain peanuts",
        "tofu",
        "flour",
        "prawns",
        "rijst",
        "(",
        "coconut",
        "mustard",
        "peas",
        "carrots",
    ),
]


def some_rule(rng):
    level = rng.choice(("block", "warn"))
    food, severity = rng.choice(("cashew", *ALLERGEN_GROUPS)), rng.choice(("mild", "severe"))
    return {"level": level} | rng.choice(
        [
            {"type": "allergen", "allergen": food, "severity": severity},
            {"type": "diet", "diet": rng.choice(("vegan", "vegetarian", "pescatarian"))},
            {"type": "forbid", "when": [{"field": "minutes", "op": "gt", "value": rng.randrange(60)}]},
        ]
    )


def some_meals(rng):
    return [
        {
            "ingredients": ", ".join(rng.sample(PARTS, rng.randrange(4))),
            "fields": rng.choice(({}, {"minutes": rng.randrange(60)})),
        }
        for _ in range(60)
    ]


def decisions(cast, meals):
    return [item["decision"] for item in cast.agent.post("/check", subjects=["leena"], items=meals)["items"]]


@pytest.mark.parametrize("seed", range(2))
def test_no_fact_in_any_status_but_endorsed_changes_a_decision(cast, time_machine, seed):
    rng = random.Random(seed)
    meals = some_meals(rng)
    cast.parent.know("A rule in force", rule=some_rule(rng))
    before = decisions(cast, meals)

    def strict(text, by=cast.agent, **fields):
        return by.propose(text, rule=some_rule(rng) | {"level": "block"}, **fields)

    soon = timezone.now() + timedelta(hours=1)
    facts = [
        strict("Proposed"),
        strict("Guessed", epistemic="inferred"),
        strict("Meant as context", intent="context", valid_until=soon),
        strict("Ending", by=cast.parent, intent="endorse", valid_until=soon),
        cast.parent.reject(strict("Never true")),
        cast.parent.revoke(strict("Taken back", by=cast.parent, intent="endorse")),
        erased := strict("Forgotten", by=cast.parent, intent="endorse"),
        cast.agent.propose("Leena is allergic to peas"),
    ]
    cast.admin.post("/erasures", fact=erased["id"], reason="Asked for")
    time_machine.move_to(soon)
    statuses = {cast.admin.fact(fact)["status"] for fact in facts}
    assert statuses >= {"provisional", "quarantined", "expired", "rejected", "revoked", "erased"}
    assert "endorsed" not in statuses
    assert decisions(cast, meals) == before


@pytest.mark.parametrize("seed", range(2))
def test_adding_a_rule_never_makes_a_decision_milder(cast, seed):
    rng = random.Random(seed)
    meals = some_meals(rng)
    before = decisions(cast, meals)
    for number in range(8):
        cast.parent.know(f"Rule {number}", subject=rng.choice(("leena", "patels")), rule=some_rule(rng))
        after = decisions(cast, meals)
        assert all(
            MILDEST_FIRST.index(a) >= MILDEST_FIRST.index(b) for a, b in zip(after, before, strict=True)
        )
        before = after
    assert "block" in before


@pytest.mark.parametrize("seed", range(2))
def test_a_meal_with_the_allergen_appended_is_never_allowed(cast, seed):
    rng = random.Random(seed)
    food = rng.choice(ALLERGEN_GROUPS)
    cast.parent.know(
        "A rule", rule={"type": "allergen", "allergen": food, "severity": "mild", "level": "warn"}
    )
    meals = [{"ingredients": f"{meal['ingredients']}, {label(food)}"} for meal in some_meals(rng)]
    assert "allow" not in decisions(cast, meals)
