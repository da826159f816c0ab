from celery import shared_task
from django.core.management import call_command


@shared_task(name="config.clear_sessions", every=24 * 60 * 60)
def clear_sessions() -> None:
    call_command("clearsessions")
