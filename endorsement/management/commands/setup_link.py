from typing import Any

from django.conf import settings

from endorsement.accounts.first_run import issue_setup_link
from endorsement.management.base import RefusingCommand


class Command(RefusingCommand):
    help = "Print a one-time link that creates the first admin and workspace, unless there is an admin."

    def handle(self, *args: Any, **options: Any) -> None:
        if path := issue_setup_link():
            self.stdout.write("Create the first admin and workspace. The link works once, within a day:")
            self.stdout.write(f"  {settings.ONRECORD_BASE_URL}{path}")
        elif options["verbosity"]:
            self.stdout.write("There is an admin already. To sign in as one, run: onrecord login-link")
