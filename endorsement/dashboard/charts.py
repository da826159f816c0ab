"""Where the marks of each chart go. Widths are percentages, so that text keeps its size on any screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from endorsement.dashboard.decisions import Acceptance, Kind, Week

#: Pixels shared by the tallest bar above the axis and the deepest below it.
_BARS_HEIGHT = 150
#: Room for a number at the end of a bar, and the least that a finger can hit.
_LABEL = 26
#: Of a week's column.
_BAR_SHARE = 0.56
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
#: Waits run from seconds to weeks, so their axis is logarithmic, between these ends.
_QUICKEST, _SLOWEST = timedelta(minutes=1), timedelta(days=30)
_TICKS = (
    ("1 min", _QUICKEST),
    ("1 hour", timedelta(hours=1)),
    ("1 day", timedelta(days=1)),
    ("30 days", _SLOWEST),
)


@dataclass(frozen=True)
class Column:
    week: Week
    left: float
    width: float
    bar_left: float
    bar_width: float
    middle: float
    top: int
    rise: int
    drop: int


@dataclass(frozen=True)
class Columns:
    """Endorsements rise from the axis and revocations hang below it, on one scale."""

    columns: list[Column]
    axis: int
    #: From the axis to the row of dates.
    depth: int
    height: int


@dataclass(frozen=True)
class Segment:
    kind: Kind
    count: int
    left: float
    width: float


def weekly_columns(weeks: Sequence[Week]) -> Columns:
    most, deepest = max(week.endorsed.count for week in weeks), max(week.revoked.count for week in weeks)

    def pixels(count: int) -> int:
        return math.ceil(count * _BARS_HEIGHT / max(1, most + deepest))

    axis, depth, width = pixels(most) + _LABEL, pixels(deepest) + _LABEL, 100 / len(weeks)
    columns = [
        Column(
            week,
            left=place * width,
            width=width,
            bar_left=round((place + (1 - _BAR_SHARE) / 2) * width, 2),
            bar_width=round(_BAR_SHARE * width, 2),
            middle=(place + 0.5) * width,
            top=axis - pixels(week.endorsed.count),
            rise=pixels(week.endorsed.count),
            drop=pixels(week.revoked.count),
        )
        for place, week in enumerate(weeks)
    ]
    return Columns(columns, axis, depth, axis + depth + _LABEL)


def segments(row: Acceptance) -> list[Segment]:
    found, before = [], 0
    for kind, count in row.outcomes.items():
        if count:
            found.append(
                Segment(kind, count, round(100 * before / row.total, 2), round(100 * count / row.total, 2))
            )
        before += count
    return found


def along(wait: timedelta) -> float:
    """How far along the axis of waits, as a percentage."""
    within = min(max(wait, _QUICKEST), _SLOWEST)
    return round(100 * math.log(within / _QUICKEST) / math.log(_SLOWEST / _QUICKEST), 2)


def ticks() -> list[tuple[str, float]]:
    return [(label, along(wait)) for label, wait in _TICKS]


def duration(wait: timedelta) -> str:
    """In its largest unit, with one decimal while that still matters: "1.5 hours", "14 days"."""
    seconds = wait.total_seconds()
    unit, length = next((pair for pair in _UNITS if seconds >= pair[1]), _UNITS[-1])
    count = round(seconds / length, 1 if unit in ("day", "hour") and seconds < 10 * length else 0)
    return f"{count:g} {unit}{'s' * (count != 1)}"
