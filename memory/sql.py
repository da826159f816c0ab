"""Plain SQL, for the reads in every agent turn, where building an ORM query costs more than running it."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import JSONField, Model

Row = TypeVar("Row", bound=Model)


def fetch(sql: str, params: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall()) if cursor.description else []


def columns_of(model: type[Model], alias: str) -> str:
    """The select list that `from_row` reads."""
    return ", ".join(
        f'{alias}."{field.column}"' + ("::json" if isinstance(field, JSONField) else "")
        for field in model._meta.concrete_fields
    )


def from_row(model: type[Row], values: Iterator[Any]) -> Row:
    names = [field.attname for field in model._meta.concrete_fields]
    return model.from_db(connection.alias, names, list(islice(values, len(names))))
