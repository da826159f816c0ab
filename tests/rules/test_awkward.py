"""Texts on which a plausible reading gives the wrong answer."""

import pytest

from memory.food.mentions import notice
from tests.rules.reading import certainty, codes, judge, table

STILL_THERE = """
egg: rice (no egg on request) | NO YOLK EGG NOODLES | meringue (strawberry, raspberry, lemon) | tomato, egs
milk: pizza, vegan cheese available | rice. Dairy-free: no | rice, never without butter | zero lactose milk
milk: no lactose cheese | dairy-free apart from the parmesan | SKIM MI LK | sugar, rnilk powder | maple butter
wheat: pasta (gluten free on request) | pasta (tomato, basil, water) | ravioli (ricotta, spinach, starch)
wheat: sandwich (ham (pork, water, salt), cheese) | WHE AT STARCH | weat starch | bloomer | marble rye
wheat: breaded with parmesan | khobez | doubanjiang
cashew: nuts (e.g. almonds) | nuts (almonds and others) | rice, cashoos
tree_nut: SUGAR, AL MONDS
soy: bagel, Tofutti | Gardein strips
sesame: hummus (red pepper, garlic, paprika)
fish: meatless tuna melt
"""

NOT_THERE = """
wheat: masa harina | CHICKEN. BREADED WITH: RICE FLOUR, CORN FLOUR, SALT | almond flour crackers
wheat: soy sauce (water, soybeans, salt) | pizza (crust (rice flour, water), tomato) | cœurs de palmier
wheat: pulpo a la gallega | Bulgarian peppers | rice, saline
milk: cocoa mass and butter | coconut whipped topping (coconut, sugar) | pisto manchego
sesame: hummus (chickpeas, olive oil, lemon)
soy: lecithin from sunflower | tempered spices
fish: rice, packed in our warehouse | SCALLOPS (ARGOPECTEN IRRADIANS), WATER | reddish lentils
tree_nut: pecan wood smoked pork
"""


@pytest.mark.parametrize(("food", "text"), table(STILL_THERE))
def test_offers_fillings_and_broken_words_do_not_hide_a_food(food: str, text: str) -> None:
    assert certainty(food, text) in ("contains", "likely")


@pytest.mark.parametrize(("food", "text"), table(NOT_THERE))
def test_a_resemblance_raises_no_alarm(food: str, text: str) -> None:
    finding = judge(food, text)
    assert (finding.violations, codes(finding)) == ((), [])


def test_a_word_with_a_stray_space_is_quoted_whole() -> None:
    assert judge("wheat", "SUGAR, WHE AT STARCH").violations[0].matched == "WHE AT"


def test_a_short_makers_label_answers_the_name_but_a_bought_in_part_does_not() -> None:
    assert certainty("milk", "sugar, corn syrup, salt, yellow 5", name="Butterscotch discs") is None
    bought_in = "ham (pork, dextrose, sodium nitrite), lettuce"
    assert certainty("wheat", bought_in, name="Ham sandwich") == "contains"


def test_a_label_that_names_its_nut_leaves_the_name_no_other_to_suggest() -> None:
    label = "oats, almonds, corn syrup, natural flavor"
    assert certainty("peanut", label, name="Honey nut cereal") is None
    assert certainty("peanut", "oats, almonds", name="Honey nut cereal") == "likely"


@pytest.mark.parametrize(
    ("text", "foods"),
    [
        ("Kiwi makes her throat swell up", ["kiwi"]),
        ("Sam breaks out in hives when he eats strawberries", ["strawberry"]),
        ("Gets hives from kiwi", ["kiwi"]),
        ("Baby has CMPA", ["milk"]),
        ("No CMPA", []),
        ("Eggs do not give him hives", []),
        ("The rice swells in milk", []),
        ("We keep bees in hives for honey", []),
        ("Olive is allergic to red dye 40", [""]),
        ("Ben is allergic to an unnamed substance", []),
    ],
)
def test_a_reaction_is_noticed_by_its_signs_and_a_person_is_no_food(text: str, foods: list[str]) -> None:
    assert [mention.food for mention in notice(text).mentions] == foods
