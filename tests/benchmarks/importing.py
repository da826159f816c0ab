"""Time and peak memory of `onrecord import` at two sizes, each into a new installation.

python -m tests.benchmarks.importing [ROWS ...]
"""

import csv
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

SIZES = (10_000, 100_000)
#: For ten times the rows.
MOST_TIME, MOST_MEMORY = 12, 1.5
FACTS_A_SUBJECT = 10
ONRECORD = (sys.executable, str(Path(__file__).parents[2] / "manage.py"))

ALLERGENS = ("cashew", "peanuts", "milk", "egg", "sesame", "penicillin")
HABITS = ("swims", "cooks", "works late", "visits the library", "plays chess", "cycles to the office")
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def write_rows(path: Path, rows: int) -> None:
    """One row in ten is an allergy, and the others are distinct sentences."""
    chance = random.Random(rows)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["subject", "text", "allergen", "date"])
        for number in range(rows):
            subject, place = divmod(number, FACTS_A_SUBJECT)
            text = f"Person {subject} {chance.choice(HABITS)} on {chance.choice(DAYS)}s, week {place}"
            claim = [text, ""] if place else ["", chance.choice(ALLERGENS)]
            writer.writerow([f"person-{subject}", *claim, f"2025-{chance.randint(1, 12):02}-15"])


def cost_of(home: Path, *arguments: str) -> Cost:
    """Memory and CPU are the command's own, without PostgreSQL's."""
    start = time.perf_counter()
    environment = {**os.environ, "ONRECORD_HOME": str(home)}
    with subprocess.Popen([*ONRECORD, *arguments], env=environment, stdout=subprocess.DEVNULL) as command:
        _, status, usage = os.wait4(command.pid, 0)
        command.returncode = os.waitstatus_to_exitcode(status)
    if command.returncode:
        sys.exit(f"onrecord {' '.join(arguments)} failed.")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def measure(rows: int) -> Cost:
    with TemporaryDirectory() as folder:
        # PostgreSQL runs as another user when we are root, and has to reach its home.
        Path(folder).chmod(0o755)
        home, file = Path(folder, "home"), Path(folder, "facts.csv")
        write_rows(file, rows)
        cost_of(home, "workspace", "create", "benchmark")
        return cost_of(home, "import", str(file), "--workspace", "benchmark")


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or SIZES
    costs = []
    for rows in sizes:
        costs.append(cost := measure(rows))
        print(
            f"{rows:>9,} rows: {cost.seconds:7.1f} s ({rows / cost.seconds:.0f} rows/s), "
            f"{cost.cpu_seconds:7.1f} s of CPU, {cost.megabytes:.0f} MB, load {os.getloadavg()[1]:.1f}",
            flush=True,
        )
    if sizes[-1] == 10 * sizes[0]:
        small, large = costs[0], costs[-1]
        print(f"Time: {large.seconds / small.seconds:.1f} times (target: at most {MOST_TIME})")
        print(f"Memory: {large.megabytes / small.megabytes:.2f} times (target: at most {MOST_MEMORY})")


if __name__ == "__main__":
    main()
