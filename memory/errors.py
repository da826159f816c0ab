"""Refusals. The API turns them into problem details, and screens and commands into sentences."""

from typing import Any


class Refusal(Exception):
    status = 400
    code = "refused"

    def __init__(self, detail: str, *, code: str | None = None, **extra: Any) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code
        self.extra = extra


class Invalid(Refusal):
    code = "invalid"

    def __init__(self, field: str, message: str, *more: tuple[str, str]) -> None:
        self.errors = [(field, message), *more]
        super().__init__(
            " ".join(f"{name}: {text}" if name else text for name, text in self.errors),
            errors=[{"field": name, "message": text} for name, text in self.errors],
        )


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Clash(Refusal):
    """The request was sound, but does not fit what the store holds now."""

    status = 409
    code = "wrong_status"
