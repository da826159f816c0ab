"""From the food that a person names to the key that a rule holds."""

from memory.food.vocabulary import foods_in


class NamingError(ValueError):
    pass


def food_key(written: str) -> str:
    if not written.strip():
        raise NamingError("Name one food, such as cashew.")
    return min(foods_in(written), default=written.strip().lower())
