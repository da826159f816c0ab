from typing import Any

from django.core.management.commands import migrate
from django.db import connections

# Any number that no other user of advisory locks in this database has chosen.
MIGRATION_LOCK = 0x4F6E5265636F7264


class Command(migrate.Command):
    """Django's own, with pgvector installed first, and one at a time if processes start together."""

    def handle(self, *args: Any, **options: Any) -> None:
        with connections[options["database"]].cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            try:
                cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
                super().handle(*args, **options)
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
