import logging
from typing import Any

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)


def after_commit(task: str, *args: Any) -> None:
    """Hint to the worker that there is work. A lost hint only delays it until the next sweep."""

    def send() -> None:
        try:
            current_app.signature(task, args=args).apply_async(retry=False)
        except Exception as error:
            logger.warning("Could not queue %s: %s", task, type(error).__name__)

    transaction.on_commit(send)
