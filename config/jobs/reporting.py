"""Log lines for jobs, in place of Celery's own, which quote arguments and error messages."""

import logging
from typing import Any

from celery import signals

logger = logging.getLogger(__name__)


def report_jobs() -> None:
    # Celery leaves logging alone once anything listens to this signal.
    signals.setup_logging.connect(_keep_logging)
    signals.task_failure.connect(_report_failure)


def _keep_logging(**_: object) -> None:
    return


def _report_failure(sender: Any, task_id: str, exception: BaseException, **_: object) -> None:
    logger.error("job failed", exc_info=exception, extra={"fields": {"job": sender.name, "job_id": task_id}})
