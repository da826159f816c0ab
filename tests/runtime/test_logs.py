import json
import logging
import sys

from django.db import OperationalError

from config.logs import EventFormatter

SECRET = "Leena is allergic to cashews"


def line(formatter: EventFormatter, error: Exception) -> str:
    try:
        try:
            raise KeyError(SECRET)
        except KeyError as cause:
            raise error from cause
    except Exception:
        record = logging.LogRecord("memory", logging.ERROR, "", 0, "Failed: %s", (error,), sys.exc_info())
    return formatter.format(record)


def test_an_error_is_logged_by_type_and_place_without_its_words() -> None:
    for as_json in (False, True):
        written = line(EventFormatter(as_json=as_json), ValueError(SECRET))

        assert "cashew" not in written
        assert all(part in written for part in ("Failed: ValueError", "KeyError", "test_logs.py"))
    assert json.loads(written)["level"] == "error"


def test_debugging_reveals_the_words() -> None:
    assert SECRET in line(EventFormatter(as_json=True, reveal_errors=True), ValueError(SECRET))


def test_a_failed_connection_says_why_without_its_details() -> None:
    written = line(EventFormatter(as_json=True), OperationalError(f"connection refused\nDETAIL: {SECRET}"))

    assert "connection refused" in written
    assert "cashew" not in written
