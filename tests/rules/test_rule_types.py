from typing import Any

import pytest

from memory.rules import Item, RuleError, load_rule, parse_rule
from tests.rules.reading import certainty, codes, judge, table


def forbid(*conditions: tuple[str, str, Any]) -> dict[str, Any]:
    return {
        "type": "forbid",
        "when": [dict(zip(("field", "op", "value"), c, strict=True)) for c in conditions],
    }


def outcome(rule: dict[str, Any], item: Item) -> str:
    finding = parse_rule(rule).judge(item)
    return finding.violations[0].level if finding.violations else "unknown" if finding.unchecked else "allow"


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        (
            {"type": "allergen", "allergen": "tree_nut"},
            "Block anything that contains tree nut, is likely to, or may contain traces of it (severe).",
        ),
        (
            {"type": "diet", "diet": "pescatarian", "level": "warn"},
            "Warn about anything that is not pescatarian: meat or a product of slaughter such as gelatin.",
        ),
        (
            forbid(("evening", "eq", "busy"), ("minutes", "gt", 25)),
            "Block anything where evening is “busy” and minutes is more than 25.",
        ),
    ],
)
def test_a_rule_reads_back_as_a_sentence_and_survives_json(rule: dict[str, Any], sentence: str) -> None:
    parsed = parse_rule(rule)
    assert parsed.sentence() == sentence
    assert parse_rule(parsed.as_json()) == parsed


@pytest.mark.parametrize(
    ("rule", "field"),
    [
        ("cashew", ""),
        ({}, "type"),
        ({"type": ["allergen"]}, "type"),
        ({"type": "allergen"}, "allergen"),
        ({"type": "allergen", "allergen": "cashew", "level": "allow"}, "level"),
        ({"type": "allergen", "allergen": "cashew", "severity": None}, "severity"),
        ({"type": "allergen", "allergen": "cashew", "diet": "vegan"}, "diet"),
        ({"type": "diet", "diet": "keto"}, "diet"),
        (forbid(), "when"),
        ({"type": "forbid", "when": ["busy"]}, "when.0"),
        (forbid((" ", "eq", 1)), "when.0.field"),
        (forbid(("a", "eq", 1), ("b", "regex", ".*")), "when.1.op"),
        (forbid(("a", "gt", "long")), "when.0.value"),
        (forbid(("a", "gt", True)), "when.0.value"),
        (forbid(("a", "eq", None)), "when.0.value"),
        (forbid(("a", "eq", float("nan"))), "when.0.value"),
        (forbid(("a", "in", "prod")), "when.0.value"),
        (forbid(("a", "in", [])), "when.0.value"),
        (forbid(("a", "glob", 5)), "when.0.value"),
    ],
)
def test_a_bad_rule_is_refused_by_field(rule: object, field: str) -> None:
    with pytest.raises(RuleError) as refusal:
        parse_rule(rule)
    assert refusal.value.field == field


NAMES = """
cashew: Cashews |  cashew nuts | kaju | noix de cajou | cashew allergy | raw cashews
tree_nut: tree nuts | Tree-Nut | tree_nuts | TREE_NUT
milk: dairy | lactose | cow's milk | cheese
nut: nuts | all nuts
shellfish: Shellfish
sulphite: sulfites
mollusc: mollusks
soy: soya | soybeans
peanut: peanut butter | groundnuts
"""


@pytest.mark.parametrize(("key", "written"), table(NAMES))
def test_a_synonym_or_plural_becomes_the_foods_key(key: str, written: str) -> None:
    assert parse_rule({"type": "allergen", "allergen": written}).as_json()["allergen"] == key


@pytest.mark.parametrize(
    ("group", "text"),
    [
        ("nuts", "peanuts"),
        ("nuts", "pecans"),
        ("shellfish", "prawns"),
        ("shellfish", "clams"),
        ("seafood", "cod"),
    ],
)
def test_an_everyday_group_covers_each_of_its_halves(group: str, text: str) -> None:
    assert certainty(group, text) == "contains"


@pytest.mark.parametrize(
    ("meant", "written"),
    table(
        "cashew: cashw | kashew | cashoos\npeanut: penut\nsesame: seseme\n"
        "strawberry: strawbery\nmilk: mlik\negg: eg\ngluten: glutten"
    ),
)
def test_a_misspelt_food_is_refused_with_a_suggestion(meant: str, written: str) -> None:
    with pytest.raises(RuleError, match=f"Did you mean {meant}"):
        parse_rule({"type": "allergen", "allergen": written})


@pytest.mark.parametrize(
    "written", ["", " ", "123", "milk and eggs", "kiwi, salak", "none", "severe", "орехи", "x" * 99]
)
def test_words_that_are_not_one_food_are_refused(written: str) -> None:
    with pytest.raises(RuleError):
        parse_rule({"type": "allergen", "allergen": written})


def test_a_food_outside_the_vocabulary_is_matched_by_its_spelling_and_says_so() -> None:
    assert "only that spelling" in parse_rule({"type": "allergen", "allergen": "Salak"}).sentence()
    assert certainty("salak", "rice, SALAKS") == "contains"
    assert certainty("salak", "rice, no salak") is None
    assert certainty("jackfruit", "pulled jackfruit") == "contains"
    assert certainty("dragon fruit", "dragon-fruits") == "contains"
    assert certainty('"tomatl"', "rice, tomatl") == "contains"


def test_a_stored_rule_stays_enforced_when_its_food_has_come_to_look_misspelt() -> None:
    rule = load_rule({"type": "allergen", "allergen": "tomatl"})
    assert rule.judge(Item(ingredients="rice, tomatl")).violations


@pytest.mark.parametrize(
    ("severity", "level", "expected"),
    [
        ("severe", "block", ["block", "block", "block"]),
        ("moderate", "block", ["block", "warn", "warn"]),
        ("mild", "block", ["block", "warn", "warn"]),
        ("severe", "warn", ["warn", "warn", "warn"]),
    ],
)
def test_only_a_severe_rule_blocks_on_doubt(severity: str, level: str, expected: list[str]) -> None:
    texts = ("cashews", "pesto", "rice. May contain cashews")
    findings = [judge("cashew", text, severity=severity, level=level) for text in texts]
    assert [finding.violations[0].level for finding in findings] == expected


# The outcome for a vegan, a vegetarian and a pescatarian.
MEALS = """
allow allow allow: tofu, rice | kidney beans | beef tomatoes | vegan sausages | coconut meat | vegetable stock
allow allow allow: honeydew | rice. May contain milk and fish | plant-based chicken | cauliflower steak
allow allow allow: blood oranges | bean burger
block allow allow: honey | goat's cheese | duck eggs | ghee | beeswax | milk, microbial rennet
block allow allow: vegetarian parmesan
block block allow: anchovies | prawns | Worcestershire sauce | tuna steak | crab meat | fish gelatin
block block allow: oyster sauce
block block block: bacon | lard | gelatine | E120 | chicken stock | Schweinefleisch | jamón
block block block: veggie chicken stir fry | vegan mayo chicken salad | vegetarian-fed chicken
block block block: may contain nuts, chicken, rice | turkey bacon
block warn warn: parmesan
warn warn warn: marshmallows | gravy | beef flavour
warn allow allow: brownie
"""


@pytest.mark.parametrize(("expected", "text"), table(MEALS))
def test_each_diet_leaves_out_its_own_foods(expected: str, text: str) -> None:
    diets = ("vegan", "vegetarian", "pescatarian")
    assert [
        outcome({"type": "diet", "diet": diet}, Item(ingredients=text)) for diet in diets
    ] == expected.split()


def test_a_diet_cannot_pass_what_it_cannot_read() -> None:
    vegan = parse_rule({"type": "diet", "diet": "vegan"})
    assert codes(vegan.judge(Item(name="Salad"))) == ["no_ingredients"]
    assert codes(vegan.judge(Item(ingredients="kip, rijst"))) == ["unreadable"]


@pytest.mark.parametrize(
    ("op", "value", "holds", "fails", "unreadable"),
    [
        ("eq", "busy", ["busy", " BUSY ", "bu\u200bsy", "ｂｕｓｙ"], ["free"], [5, True, ["busy"], "", {}]),
        ("eq", 40, [40, 40.0, "40", "4e1"], [41, "4"], ["forty", True]),
        ("eq", True, [True, "True"], [False, "false"], [1, "yes"]),
        ("ne", "prod", ["test"], ["PROD"], [3, ""]),
        ("gt", 25, [26, "40", 25.5, 10**400], [25, "25", -1], ["soon", "40 min", True, float("nan"), "inf"]),
        ("gte", "25", [25], [24.9], [[25]]),
        ("lt", 0.3, [0.2], [0.3, "0.3"], ["1_0"]),
        ("lte", 5, [5], [6], ["5,0"]),
        ("in", ["fri", "sat"], ["Fri"], ["friday"], [5, ["fri"]]),
        ("contains", "prod", ["eu-PROD-1", ["test", "Prod"]], ["test", ["production"], []], [5, [5]]),
        ("glob", "prod-*", ["PROD-eu", "prod-"], ["my-prod-eu"], [7]),
    ],
)
def test_a_condition_holds_fails_or_cannot_be_read(
    op: str, value: Any, holds: list[Any], fails: list[Any], unreadable: list[Any]
) -> None:
    rule = forbid(("x", op, value))
    for expected, values in (("block", holds), ("allow", fails), ("unknown", [*unreadable, None])):
        assert [outcome(rule, Item(fields={"x": actual})) for actual in values] == [expected] * len(values)


def test_one_false_condition_clears_an_item_that_lacks_the_other_fields() -> None:
    rule = forbid(("action", "eq", "deploy"), ("day", "eq", "friday"))
    assert outcome(rule, Item(fields={"action": "cook"})) == "allow"
    assert outcome(rule, Item(fields={"action": "deploy"})) == "unknown"


@pytest.mark.parametrize("word", ["orzo", "rape", "rind", "grano"])
def test_a_rule_that_would_miss_its_own_word_is_refused_unless_it_is_quoted(word):
    with pytest.raises(RuleError, match="would not catch"):
        parse_rule({"type": "allergen", "allergen": word})
    quoted = parse_rule({"type": "allergen", "allergen": f'"{word}"'})
    assert quoted.judge(Item("", "", f"water, salt, {word}", {})).violations
