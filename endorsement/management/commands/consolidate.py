from typing import Any

from django.core.management.base import CommandParser

from endorsement.actions.consolidate import consolidate
from endorsement.management.base import RefusingCommand, add_workspace, operator_of
from memory.health.report import health
from memory.health.tallying import refresh_health


class Command(RefusingCommand):
    help = "Run promotion, rechecks and health now, without waiting for the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        add_workspace(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        caller = operator_of(options["workspace"])
        done = consolidate(caller.workspace_id)
        refresh_health(caller.workspace_id)
        self.stdout.write(
            f"Reassessed {done.reassessed}; queued {done.rechecks} for a recheck and {done.rules_ending} "
            f"whose rule is about to end. Health: {health(caller).store.verdict}."
        )
