"""Logs go to standard error: sentences on a terminal, JSON lines anywhere else."""

import sys
from typing import Any

from config.settings import environment

_format = environment.choice(
    "ONRECORD_LOG_FORMAT", ("json", "text"), "text" if sys.stderr.isatty() else "json"
)
_level = environment.choice("ONRECORD_LOG_LEVEL", ("info", "warning", "error"), "warning").upper()
_libraries = "ERROR" if _level == "ERROR" else "WARNING"

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "events": {
            "()": "config.logs.EventFormatter",
            "as_json": _format == "json",
            "reveal_errors": environment.flag("ONRECORD_DEBUG"),
        },
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "events"}},
    "root": {"handlers": ["console"], "level": _libraries},
    "loggers": {
        **{package: {"level": _level} for package in ("audit", "config", "endorsement", "memory")},
        "django": {"handlers": [], "level": _libraries},
        # Refusals are in the request's own line already.
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        # A request or job that gets no connection says why, once.
        "psycopg.pool": {"level": "ERROR"},
        # These quote the names that were tried, and a task's arguments and errors.
        "axes": {"level": "ERROR"},
        "celery.app.trace": {"level": "CRITICAL"},
    },
}
