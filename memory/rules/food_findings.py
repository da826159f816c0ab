"""The wording and the gaps that the allergen and diet rules share."""

from memory.food.dish import Dish, Sighting
from memory.rules.rule import Unchecked

NO_INGREDIENTS = Unchecked("no_ingredients", "The item lists no ingredients.")


def reading_gaps(dish: Dish) -> tuple[Unchecked, ...]:
    """Why finding nothing in this dish would prove nothing."""
    gaps: tuple[Unchecked, ...] = () if dish.has_ingredients else (NO_INGREDIENTS,)
    if dish.unreadable:
        detail = f"“{dish.unreadable}” could not be read as English, French, German, Spanish or Italian."
        gaps += (Unchecked("unreadable", detail),)
    return gaps


def explain(sighting: Sighting) -> str:
    """How the matched words lead to the food: "Kaju is cashew."."""
    words = " ".join(sighting.matched.split())
    words = words[:1].upper() + words[1:]
    if sighting.certainty == "may_contain":
        return f"A warning says that it may contain {words.lower()}."
    if sighting.certainty == "likely":
        return f"{words} is likely to contain {sighting.label}."
    if not sighting.is_name:
        return f"{words} contains {sighting.label}."
    if sighting.label in words.lower():
        return f"It contains {words.lower()}."
    return f"{words} is {sighting.label}."
