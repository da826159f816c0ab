from django.core.management import call_command

from memory.jobs import job


@job("config.clear_sessions", every=24 * 60 * 60)
def clear_sessions() -> None:
    call_command("clearsessions")
