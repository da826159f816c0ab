import pytest

from tests.rules.reading import Ingredients, certainty, codes, judge

READABLE = """
rice, chicken
tofu, bok choy
water
quinoa, kale, edamame, miso
gochujang, daikon, shiitake, mirin
jackfruit, sumac, za'atar, freekeh
2 cups rice, 1 tbsp EVOO, a pinch of salt
Heinz ketchup, potatoes
rice, Kikkoman soy sauce, Tabasco
jalapeño, açaí, crème fraîche
β-carotene, sugar, vitamin D 5 µg
sardines (Sardina pilchardus), olive oil
steamed jasmine rice with grilled chicken thighs and a squeeze of lime
whatever vegetables are in season, roasted slowly
chana, aloo, gobi, jeera, haldi
riz, poulet, haricots verts
pommes de terre, lardons fumés, oignons émincés
Kartoffeln, Zwiebeln, Rapsöl, Jodsalz
Hähnchenbrustfilet, Paprikaschoten, Basmatireis
arroz, pollo, pimientos asados
garbanzos cocidos, espinacas, aceite de oliva
riso, zucchine, olio extravergine d'oliva
pomodori pelati, melanzane, basilico fresco
"""

UNREADABLE = """
rijst, kip, cashewnoten
tarwebloem, suiker, plantaardige olie
water, aardappelen, wortelen
mąka pszenna, cukier, orzechy nerkowca
ryz, kurczak, orzechy
pirinç, tavuk, fıstık
un, seker, yumurta, sut
arroz, frango, castanha
farinha de trigo, açúcar, ovos
ris, kyckling, jordnötter
riisi, kana, pähkinä
nasi, ayam, kacang mete
gạo, thịt gà, hạt điều
wali, kuku, korosho
рис, курица, кешью
米饭，鸡肉，腰果
カシューナッツ
أرز، دجاج
चावल, काजू
ρύζι, κοτόπουλο
rice, chicken, onion, garlic, salt, 腰果
rice, chicken, onion, garlic, salt, орехи
rice, chicken, onion, garlic, salt, pindakaas
rice, chicken, onion, garlic, salt, orzeszki ziemne
rice, chicken, onion, garlic, salt, indijski oreščki
rice, chicken, onion, garlic, salt, anakardziu gabaliukai
zorblax
"""


@pytest.mark.parametrize("text", READABLE.strip().splitlines())
def test_ordinary_lists_in_the_five_languages_are_read(text: str) -> None:
    assert codes(judge("lupin", text)) == []


@pytest.mark.parametrize("text", UNREADABLE.strip().splitlines())
def test_other_languages_and_scripts_are_unreadable(text: str) -> None:
    assert "unreadable" in codes(judge("lupin", text))


def test_what_can_be_read_in_an_unreadable_text_is_still_reported() -> None:
    assert certainty("cashew", "рис, cashews") == "contains"


def test_a_name_may_be_strange_but_not_in_another_script() -> None:
    assert codes(judge("cashew", "rice, chicken", name="Zorblax Nr. 4")) == []
    assert codes(judge("cashew", "rice, chicken", name="腰果鸡丁")) == ["unreadable"]


@pytest.mark.parametrize(
    "ingredients",
    [
        None,
        "",
        "  ",
        [],
        ["", " "],
        "\u200b",
        "-",
        "???",
        "123",
        "n/a",
        "Unknown",
        "see packaging",
        "nut-free",
        "vegan",
    ],
)
def test_an_item_that_lists_nothing_is_unchecked(ingredients: Ingredients) -> None:
    assert codes(judge("cashew", ingredients, name="Rice")) == ["no_ingredients"]


@pytest.mark.parametrize(
    "part",
    [
        "house sauce",
        "chef's special dressing",
        "marinade",
        "curry paste",
        "secret ingredient",
        "house sauce (homemade)",
        "house sauce (contains milk)",
        "sauce maison",
        "salsa de la casa",
        "Haussoße",
        "etc.",
    ],
)
def test_a_part_that_hides_its_contents_matters_only_to_a_severe_rule(part: str) -> None:
    assert codes(judge("sesame", f"rice, {part}")) == ["vague_ingredient"]
    assert codes(judge("sesame", f"rice, {part}", severity="moderate")) == []


@pytest.mark.parametrize(
    "part",
    [
        "spices",
        "natural flavourings",
        "seasoning",
        "spice mix",
        "soy sauce",
        "tomato paste",
        "tomato sauce",
        "house sauce (tomato, basil)",
        "dressing (olive oil and lemon)",
        "sauce: tomato, basil",
        "no sauce",
    ],
)
def test_spices_standard_sauces_and_listed_parts_are_not_vague(part: str) -> None:
    assert codes(judge("sesame", f"rice, {part}")) == []


def test_the_vague_part_is_named() -> None:
    [gap] = judge("sesame", "rice with house sauce, peas").unchecked
    assert gap.detail == "“house sauce” does not say what is in it."
