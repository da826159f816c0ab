"""Dates as people and spreadsheets spell them, turned into ISO 8601."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone

from endorsement.imports.readers.options import DateOrder, Option
from endorsement.imports.readers.rows import Notes, RowError, quoted
from endorsement.imports.readers.words import WORDS, fold, folded

SPREADSHEET_EPOCH = date(1899, 12, 30)
DATE_FIELDS = ("valid_from", "valid_until", "recheck_at", "date")

# A two-digit year further ahead than this is in the last century.
_YEARS_AHEAD = 20
# No spelling of a date is longer, and the patterns below need not be safe on more.
_LONGEST = 60

_MONTHS = [folded(names) for names in WORDS["dates"]["months"]]
_BLANK = folded(WORDS["dates"]["blank"])
_CLOCK = re.compile(
    r"(?:t|,? (?:at )?)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?P<utc>z|utc|gmt)?"
    r" ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)[.日]?|((?:19|20)\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)")
_PERIOD = re.compile(r"([12]\d{3})(?:-(\d\d))?")
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_UNIX = re.compile(r"(\d{10})(?:(\d{3})|\.(\d+))?")
_FILLER = frozenset({"st", "nd", "rd", "th", "of", "de", "er"})


class DateSurvey:
    """Learns from a date such as 31/01/2026 which way round the file's other dates are."""

    def __init__(self) -> None:
        self._proofs: dict[DateOrder, str] = {}

    def see(self, value: object) -> None:
        if isinstance(value, str) and (found := _YEAR_LAST.match(_tidy(value))):
            first, second = int(found[1]), int(found[3])
            if 12 < first <= 31 and second <= 12:
                self._proofs.setdefault(DateOrder.DAY_FIRST, value)
            elif 12 < second <= 31 and first <= 12:
                self._proofs.setdefault(DateOrder.MONTH_FIRST, value)

    def reader(self, chosen: DateOrder | None, epoch: date, notes: Notes) -> "DateReader":
        order = chosen
        if order is None and len(self._proofs) == 1:
            ((order, proof),) = self._proofs.items()
            first = "day" if order is DateOrder.DAY_FIRST else "month"
            notes.add(f"Dates are read with the {first} first, because of {quoted(proof)}.")
        return DateReader(notes, order, len(self._proofs) > 1, epoch)


@dataclass(frozen=True)
class DateReader:
    notes: Notes
    order: DateOrder | None = None
    file_has_both_orders: bool = False
    epoch: date = SPREADSHEET_EPOCH

    def read(self, value: object, field: str) -> str | None:
        """An instant comes back in UTC. Anything with no offset stays so, for the workspace's zone."""
        if isinstance(value, str) and (fold(value) in _BLANK or not value.strip(" -\u2013\u2014")):
            return None
        try:
            moment = self._moment(_tidy(str(value)), field)
            if moment.tzinfo:
                return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")
        except (ValueError, OverflowError):
            raise RowError(
                f"{field} is {quoted(value)}, which is not a date. Write it as 2026-03-31."
            ) from None
        return moment.isoformat().removesuffix("T00:00:00")

    def _moment(self, text: str, field: str) -> datetime:
        if _SERIAL.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86_400)
            moment = datetime.combine(self.epoch, time()) + timedelta(seconds=seconds)
            self.notes.add(f"Numbers are read as spreadsheet dates: {text} is {moment:%Y-%m-%d}.", "serial")
            return moment
        if unix := _UNIX.fullmatch(text):
            return datetime.fromtimestamp(float(f"{unix[1]}.{unix[2] or unix[3] or 0}"), UTC)
        # A year or a month can start something, but taking its first day for an end would cut a rule short.
        if (period := _PERIOD.fullmatch(text)) and field != "valid_until":
            return datetime.combine(date(int(period[1]), int(period[2] or 1), 1), time())
        clock = _CLOCK.search(text)
        day = self._day(_WEEKDAY.sub("", text[: clock.start()] if clock else text), field)
        return datetime.combine(day, _time(clock) if clock else time())

    def _day(self, text: str, field: str) -> date:
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*(int(part) for part in found.groups() if part))
        if found := _YEAR_LAST.fullmatch(text):
            return self._numbered_day(found, field)
        parts = [part for part in re.findall(r"\d+|[^\W\d_]+", text) if part not in _FILLER]
        (word,) = (fold(part) for part in parts if not part.isdigit())
        day, year = (part for part in parts if part.isdigit())
        (month,) = (n for n, names in enumerate(_MONTHS, start=1) if _abbreviates(word, names))
        if len(day) == 4:
            day, year = year, day
        return date(self._year(year), month, int(day))

    def _numbered_day(self, found: re.Match[str], field: str) -> date:
        first, second, year = int(found[1]), int(found[3]), self._year(found[4])
        order = self.order
        if order is None and (first == second or max(first, second) > 12):
            order = DateOrder.DAY_FIRST if first > 12 else DateOrder.MONTH_FIRST
        if order is None and found[2] == "." and not self.file_has_both_orders:
            # No country that writes dates with dots puts the month first.
            order = DateOrder.DAY_FIRST
            self.notes.add(f"Dates such as {quoted(found[0])} are read with the day first.", "dots")
        if order is None:
            one, other = date(year, second, first), date(year, first, second)
            readings = f"{one.day} {one:%B} or {other.day} {other:%B}"
            raise RowError(f"{field} is {quoted(found[0])}, which could be {readings}.", Option.DATES)
        return date(year, second, first) if order is DateOrder.DAY_FIRST else date(year, first, second)

    def _year(self, digits: str) -> int:
        if len(digits) == 4:
            return int(digits)
        if len(digits) != 2:
            raise ValueError(digits)
        latest = datetime.now(UTC).year + _YEARS_AHEAD
        year = latest - (latest - int(digits)) % 100
        self.notes.add(f"Two-digit years are read as {latest - 99} to {latest}: {digits} is {year}.", "years")
        return year


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text.strip()[:_LONGEST]).lower().split())


def _abbreviates(word: str, names: frozenset[str]) -> bool:
    return len(word) >= 3 and any(name.startswith(word) for name in names)


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    zone = UTC if clock["utc"] else None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    microsecond = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), microsecond, zone)
