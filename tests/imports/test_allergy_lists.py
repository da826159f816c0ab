import pytest

from tests.imports.files import Read, read


def listed(cell: str, severity: str = "") -> Read:
    return read(f'Name,Allergies,Severity\nHazel,"{cell}",{severity}\n')


def test_a_name_and_an_allergen_make_a_health_fact_with_a_rule() -> None:
    (body,) = listed("Cashews").bodies
    assert body["text"] == "Hazel is allergic to Cashews"
    assert (body["attribute"], body["value"], body["domain"]) == ("allergy", "cashews", "health")
    assert body["rule"] == {"type": "allergen", "allergen": "cashew", "severity": "severe", "level": "block"}


@pytest.mark.parametrize(
    ("cell", "allergens"),
    [
        ("peanuts, sesame; kiwi", ["peanuts", "sesame", "kiwi"]),
        ("- egg\n- milk", ["egg", "milk"]),
        ("egg, milk, and soy", ["egg", "milk", "soy"]),
        ("egg and milk", ["egg", "milk"]),
        ("Egg, egg", ["egg"]),
        ("Peanut allergy", ["peanut"]),
        ("Allergy to peanuts (finding)", ["peanuts"]),
        ("cow's and goat's milk", ["cow's and goat's milk"]),
        ("nuts (cashew, walnut), egg", ["nuts (cashew, walnut)", "egg"]),
    ],
)
def test_each_allergen_in_a_cell_is_a_fact_of_its_own(cell: str, allergens: list[str]) -> None:
    assert listed(cell).column("value") == allergens


@pytest.mark.parametrize("cell", ["all nuts except almonds, walnuts", "penicillin", "grass pollen"])
def test_no_rule_is_made_from_an_exception_or_from_what_is_not_food(cell: str) -> None:
    found = listed(cell)
    assert (found.column("value"), found.column("rule")) == ([cell], [None])


@pytest.mark.parametrize(
    ("cell", "column", "severities"),
    [
        ("egg", "MILD", ["mild"]),
        ("egg", "anaphylaxis", ["severe"]),
        ("egg", "ask his mother", ["severe"]),
        ("egg (mild), milk - moderate, soy", "", ["mild", "moderate", "severe"]),
    ],
)
def test_a_rule_is_severe_unless_the_row_plainly_says_less(
    cell: str, column: str, severities: list[str]
) -> None:
    assert [rule["severity"] for rule in listed(cell, column).column("rule")] == severities


@pytest.mark.parametrize("cell", ["", "None", "n/a", "-", "No known allergies", "NKA"])
def test_a_child_with_no_allergy_is_skipped_without_an_error(cell: str) -> None:
    found = listed(cell)
    assert (found.bodies, found.problems, len(found.skips)) == ([], [], 1)


@pytest.mark.parametrize("cell", ["Yes", "?", "unknown", "✓"])
def test_an_allergy_that_is_not_named_is_an_error(cell: str) -> None:
    (problem,) = listed(cell).problems
    assert f'"{cell}"' in problem.message


def test_several_columns_and_intolerances_are_all_read() -> None:
    found = read("Name,Allergy 1,Allergy 2,Intolerances\nBo,egg,soy,lactose\n")
    assert found.column("value") == ["egg", "soy", "lactose"]
    assert found.column("attribute") == ["allergy", "allergy", "intolerance"]


def test_an_ended_allergy_comes_in_only_as_history() -> None:
    found = read(
        "name,allergen,status,until\n"
        "a,egg,active,\nb,egg,resolved,\nc,egg,Resolved,2020-01-01\nd,egg,refuted,2020-01-01\n"
    )
    assert [(body["subject"], body.get("valid_until")) for body in found.bodies] == [
        ("a", None),
        ("c", "2020-01-01"),
    ]
    assert [skip.place.number for skip in found.skips] == [3, 5]


def test_syntheas_description_is_the_allergen() -> None:
    (body,) = read(
        "START,STOP,PATIENT,DESCRIPTION,TYPE,CATEGORY,REACTION1,DESCRIPTION1,SEVERITY1\n"
        "2020-02-01,,p1,Sesame (substance),intolerance,food,1234,Rash,MODERATE\n"
    ).bodies
    assert (body["text"], body["valid_from"]) == ("p1 is intolerant of Sesame", "2020-02-01")
    assert body["evidence"][0]["text"].endswith("Severity: MODERATE\nReaction: Rash")
