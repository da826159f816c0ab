"""Which foods there are, and which words name them."""

import re

Terms = tuple[tuple[str, str], ...]
VERSION = "0"
_PARENT = {"cashew": "tree_nut", "almond": "tree_nut", "walnut": "tree_nut", "wheat": "gluten"}
_PARENT |= {"milk": "animal", "egg": "animal", "chicken": "meat"}
_NAMES = {food: food for food in (*_PARENT, "peanut", "sesame", "soy", "fish", "gluten", "kiwi")}
_NAMES |= {"kaju": "cashew", "tahini": "sesame"}


def covers(broad: str, narrow: str) -> bool:
    return broad in (narrow, _PARENT.get(narrow))


def label(food: str) -> str:
    return food.replace("_", " ")


def is_known(food: str) -> bool:
    return food in _NAMES or food in _PARENT.values()


def foods_in(text: str, terms: Terms = ()) -> frozenset[str]:
    names = _NAMES | dict(terms)
    words = (word.removesuffix("s") for word in re.findall(r"\w+", text.lower()))
    return frozenset(names[word] for word in words if word in names)
