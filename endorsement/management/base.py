from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from endorsement.actions.write import operator
from memory.access import Caller
from memory.errors import Refusal
from memory.models import Workspace
from memory.text import clean_name


class RefusingCommand(BaseCommand):
    """A command whose refusals are one line and a failing exit status."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None


def add_workspace(parser: ArgumentParser) -> None:
    parser.add_argument("--workspace", required=True, metavar="NAME")


def operator_of(name: str) -> Caller:
    workspace = Workspace.objects.filter(name=clean_name("workspace", name, 100)).first()
    if workspace is None:
        raise CommandError(
            f"There is no workspace {name!r}. `onrecord workspace list` shows those there are."
        )
    return operator(workspace.id)
