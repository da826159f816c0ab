"""The `onrecord` command: Django's command line, with the embedded services running around it."""

import os
import sys
import warnings

import django
from django.conf import settings
from django.core.management import execute_from_command_line, get_commands
from django.db import connection

from config.runtime import programs
from config.runtime.errors import StartupError
from config.runtime.home import Home
from config.runtime.lease import Lease
from config.runtime.schema import migrate_if_behind

# These need no database, or start it themselves.
STANDALONE = {
    "check",
    "diffsettings",
    "findstatic",
    "makemigrations",
    "sendtestemail",
    "serve",
    "spectacular",
}
STANDALONE_OPTIONS = {"-h", "--help", "--bundle"}
# These are about migrations, so they must see the database as it is.
UNMIGRATED = {"migrate", "showmigrations", "sqlmigrate"}
INTERRUPTED = 130


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        _run(sys.argv[1:] or ["help"])
    except StartupError as error:
        sys.exit(f"onrecord: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run(arguments: list[str]) -> None:
    django.setup()
    name, *options = arguments
    # A command is a module, whose name cannot hold the hyphen that people type.
    if name.replace("-", "_") in get_commands():
        name = name.replace("-", "_")
    command_line = ["onrecord", name, *options]

    standalone = name in STANDALONE or any(
        option.partition("=")[0] in STANDALONE_OPTIONS for option in options
    )
    if standalone or name not in get_commands():
        if name == "makemigrations":
            # It looks at the database if there is one, and would wait for the pool to give up.
            del connection.settings_dict["OPTIONS"]["pool"]
            warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")
        execute_from_command_line(command_line)
        return

    embedded = "postgres" in settings.ONRECORD_EMBEDDED
    with Lease(Home(settings.ONRECORD_HOME), settings.ONRECORD_EMBEDDED):
        if embedded:
            # `dbshell` and `backup` then find the client programs that match the server.
            os.environ["PATH"] = os.pathsep.join([str(programs.folder()), *os.get_exec_path()])
        try:
            if embedded and name not in UNMIGRATED:
                migrate_if_behind()
            execute_from_command_line(command_line)
        finally:
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]
