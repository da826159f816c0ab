"""Declares a background job, with its queue and its period beside its code."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, ParamSpec, TypeVar

from celery import shared_task

if TYPE_CHECKING:
    from celery import Task

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Queue = Literal["default", "bulk", "indexing", "inference"]

#: By job name: its queue, and for a periodic job the seconds between runs.
ROUTES: dict[str, Queue] = {}
PERIODS: dict[str, float] = {}


def job(
    name: str, *, queue: Queue = "default", every: float | None = None
) -> Callable[[Callable[Arguments, Result]], "Task[Arguments, Result]"]:
    """Make a Celery task. A message can be lost or arrive twice, so the function must be safe to repeat."""
    ROUTES[name] = queue
    if every is not None:
        PERIODS[name] = every
    return shared_task(name=name)
