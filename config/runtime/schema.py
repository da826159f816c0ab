"""Keeps the database's tables as this release expects them."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from config.runtime.errors import StartupError


def migrate_if_behind(*, may_upgrade: bool = True) -> None:
    """Without `may_upgrade`, only an empty database is migrated: another release may be using a full one."""
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if executor.loader.applied_migrations and not may_upgrade:
        raise StartupError("The database is behind this release. Run `onrecord migrate` first.")
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
