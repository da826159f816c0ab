"""Log lines that hold no fact text and no secret, since erasure cannot reach a log.

Two things would carry them there: an error's message, which may quote a row or an input, and a request's
path, which may hold a subject's key or a sign-in link. So an error is logged by type and place, and a request
by its route.
"""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import psycopg
import redis
from django import db
from django.http import HttpRequest
from kombu.exceptions import OperationalError

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# These speak of connections and code, never of content, and an operator needs their words.
QUOTABLE = (
    ConnectionError,
    ImportError,
    OperationalError,
    db.OperationalError,
    psycopg.OperationalError,
    redis.ConnectionError,
    redis.TimeoutError,
)


def route_of(request: HttpRequest) -> str:
    if request.resolver_match is not None:
        return f"/{request.resolver_match.route}"
    return "/static" if request.path_info.startswith("/static/") else "unrouted"


class EventFormatter(logging.Formatter):
    """Pass `extra={"fields": {...}}` to add fields to a line."""

    def __init__(self, *, as_json: bool, reveal_errors: bool = False) -> None:
        super().__init__()
        self._as_json = as_json
        self._reveal_errors = reveal_errors

    def format(self, record: logging.LogRecord) -> str:
        message = self._message(record)
        fields: dict[str, Any] = dict(getattr(record, "fields", {}))
        if current := request_id.get():
            fields["request_id"] = current
        trace = self._trace(record.exc_info[1]) if record.exc_info else []
        if not self._as_json:
            details = (f"{name}={value}" for name, value in fields.items())
            return "\n  ".join([" ".join([f"{record.levelname.title()}:", message, *details]), *trace])
        event = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": message,
            **fields,
        }
        return json.dumps(event | {"trace": trace} if trace else event, default=str)

    def _message(self, record: logging.LogRecord) -> str:
        if not record.args or not isinstance(record.args, tuple):
            return record.getMessage()
        arguments = [
            self._describe(value) if isinstance(value, BaseException) else value for value in record.args
        ]
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest):
            path = request.path.encode("unicode_escape").decode()  # as Django spells it for a log
            arguments = [route_of(request) if value == path else value for value in arguments]
        return str(record.msg) % tuple(arguments)

    def _describe(self, error: BaseException) -> str:
        name = type(error).__name__
        if self._reveal_errors or isinstance(error, QUOTABLE):
            first_line = str(error).partition("\n")[0]
            return f"{name}: {first_line}"
        return name

    def _trace(self, error: BaseException | None) -> list[str]:
        """The error and then its causes, each followed by its frames."""
        lines, seen = [], set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            lines.append(self._describe(error))
            for frame, line in traceback.walk_tb(error.__traceback__):
                lines.append(f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}")
            error = error.__cause__ or error.__context__
        return lines
