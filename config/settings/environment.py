"""Typed environment variables. An empty one counts as unset, and a bad one is refused by name."""

import os
from collections.abc import Collection
from urllib.parse import urlsplit

from config.runtime.errors import StartupError

YES, NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def flag(name: str) -> bool:
    value = text(name, "off").lower()
    if value not in YES + NO:
        raise StartupError(f"{name} must be on or off, not {value!r}.")
    return value in YES


def number(name: str, default: int, *, least: int = 1) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise StartupError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def choice(name: str, allowed: tuple[str, ...], default: str) -> str:
    value = text(name, default).lower()
    if value not in allowed:
        raise StartupError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def url(name: str, schemes: Collection[str], example: str) -> str:
    value = text(name)
    try:
        parts = urlsplit(value)
        acceptable = parts.scheme in schemes and parts.port != 0
    except ValueError:
        acceptable = False
    if value and not acceptable:
        # The value is not repeated, since it may hold a password.
        raise StartupError(f"{name} must look like {example}, with special characters percent-encoded.")
    return value
