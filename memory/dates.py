"""Reads times as callers write them, and writes days as people say them."""

from datetime import UTC, datetime, tzinfo

#: Any zone can show a time in these years, and days can be added to it.
_YEARS = range(2, 9990)


def parse_time(text: str, zone: tzinfo) -> datetime:
    """An ISO 8601 date or time. Without an offset it is in `zone`. Raises ValueError."""
    moment = datetime.fromisoformat(text.strip().upper())
    if moment.year not in _YEARS:
        raise ValueError(f"The year {moment.year} is out of range.")
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def day(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.day} {local:%B %Y}"
