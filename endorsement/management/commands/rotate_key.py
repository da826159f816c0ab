from typing import Any

from django.core.management.base import CommandError

from audit.keys import KeyringError, rotate_key
from audit.signer import current_checkpoint
from endorsement.management.base import RefusingCommand
from memory.models import Workspace


class Command(RefusingCommand):
    help = "Sign checkpoints with a new key from now on. Old checkpoints still verify."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            keys = rotate_key()
        except KeyringError as error:
            raise CommandError(str(error)) from error
        for workspace in Workspace.objects.order_by("name"):
            current_checkpoint(workspace.id)
            self.stdout.write(f"{workspace.name}: {keys.verifiers(workspace.id)[0]}")
        self.stdout.write("Give the new keys to your auditors, and make a new backup.")
