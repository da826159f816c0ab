"""Lets the demo be written in the past. The ledger takes its time from Django's clock alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from unittest.mock import patch


@contextmanager
def clock_at(moment: datetime) -> Iterator[None]:
    """For the whole process, so only a command may use it, and never a server or a worker."""
    with patch("django.utils.timezone.now", lambda: moment):
        yield
