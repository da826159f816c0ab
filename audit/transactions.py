"""Two unusual ways to hold the database: a still picture of it, and one with the guards lifted."""

from collections.abc import Iterator
from contextlib import contextmanager

import pgtrigger
from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[bool]:
    """Read everything as of one instant, while writers go on.

    Gives False inside a transaction that is already open, whose isolation can no longer be chosen.
    """
    fresh = not connection.in_atomic_block
    with transaction.atomic():
        if fresh:
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        # A request's time limits do not suit a pass over a whole workspace.
        _execute("SET LOCAL statement_timeout = 0")
        _execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield fresh


@contextmanager
def unguarded() -> Iterator[None]:
    """A transaction in which no trigger protects any table: for a restore, and for mending a damaged log."""
    guards = ",".join(trigger.get_pgid(model) for model, trigger in pgtrigger.registered())
    with transaction.atomic():
        _execute("SET LOCAL statement_timeout = 0")
        _execute("SELECT set_config('pgtrigger.ignore', %s, true)", f"{{{guards}}}")
        yield
        # Deferred triggers would otherwise fire at commit, when the guards are back.
        connection.check_constraints()
        _execute("SELECT set_config('pgtrigger.ignore', '{}', true)")


def _execute(sql: str, *params: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, params or None)
