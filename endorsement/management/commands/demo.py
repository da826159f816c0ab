from typing import Any

from django.core.management.base import CommandError, CommandParser

from endorsement.demo import tamper, welcome
from endorsement.demo.seed import seed
from endorsement.management.base import RefusingCommand


class Command(RefusingCommand):
    help = "Make sample data to try, or watch tampering being detected."

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        verbs.add_parser("seed", help="Make the demo workspace if it is missing, and print ways into it.")
        verbs.add_parser("tamper", help="Tamper with a scratch workspace, and show each detection.")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["verb"] == "seed":
            self.stdout.write(welcome.ways_in(seed()))
            return
        try:
            tamper.run(self.stdout)
        except tamper.UndetectedError as error:
            raise CommandError(str(error)) from None
