import os
import threading
from typing import Any

from django.core.management.base import CommandError
from django.db import connection
from rest_framework.exceptions import APIException

from endorsement.management.base import RefusingCommand
from memory.access import Permission
from memory.api.authentication import authenticate
from memory.enums import Channel
from memory.retrieval.encoders import warm_up


class Command(RefusingCommand):
    help = "Serve the MCP tools on standard input and output, with the token in ONRECORD_TOKEN."

    def handle(self, *args: Any, **options: Any) -> None:
        # Not an option, since any user of the machine can read a command line.
        token = os.environ.get("ONRECORD_TOKEN", "").strip()
        if not token:
            raise CommandError("Set ONRECORD_TOKEN to a token. `onrecord token create` makes one.")
        try:
            authenticate(f"Bearer {token}", Channel.MCP).require(Permission.READ)
        except APIException as refusal:
            raise CommandError(f"ONRECORD_TOKEN was refused by this installation. {refusal}") from None
        connection.close()

        from config.mcp.stdio import serve

        # Clients give up on a server that is slow to greet them, and the model may need downloading.
        threading.Thread(target=warm_up, name="model-loader", daemon=True).start()
        serve(token)
