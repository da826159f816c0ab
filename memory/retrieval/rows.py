"""Reads passages for scoring."""

from collections.abc import Mapping
from typing import Any

from django.db import connection
from psycopg import Cursor

from memory.retrieval.scoring import Row

#: The columns of a `Row`, from an owner `o` and a passage `p`.
COLUMNS = """uuid_send(o.id), o.tier, o.critical, o.entry, uuid_send(p.witness_id),
    date_part('epoch', p.dated) / 86400, p.terms, p.cited_terms,
    CASE WHEN p.model = %(model)s THEN halfvec_send(p.vector) END"""


def fetch_binary(sql: str, params: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Run a query in the binary protocol, which Django's cursors lack. Vectors as text are far slower."""
    connection.ensure_connection()
    with connection.wrap_database_errors, Cursor(connection.connection) as cursor:
        return cursor.execute(sql.encode(), params, binary=True).fetchall()


def as_rows(fetched: list[tuple[Any, ...]]) -> list[Row]:
    return [Row._make(values[: len(Row._fields)]) for values in fetched]
