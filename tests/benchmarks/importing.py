"""Time and peak memory of importing, exporting and verifying at two sizes, each in a new installation.

python -m tests.benchmarks.importing [ROWS ...]
"""

import csv
import json
import os
import random
import subprocess
import sys
import time
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from tests.runtime.installation import COMMAND, NO_MODELS, Installation

#: A machine's speed drifts over minutes, so the small size is measured on either side of the large one.
SIZES = (10_000, 100_000, 10_000)
#: For ten times the rows.
MOST_TIME, MOST_MEMORY = 12, 1.5
FACTS_A_SUBJECT = 10
WORKSPACE = ("--workspace", "benchmark")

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
    with subprocess.Popen([*COMMAND, *arguments], env=environment, stdout=subprocess.DEVNULL) as command:
        _, status, usage = os.wait4(command.pid, 0)
        command.returncode = os.waitstatus_to_exitcode(status)
    if command.returncode:
        sys.exit(f"onrecord {' '.join(arguments)} failed.")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def measure(facts: int) -> dict[str, Cost]:
    """A command that fails ends the benchmark, so each of these verifications found its store intact."""
    # The web server keeps PostgreSQL running. A command that started it would be charged for its buffers.
    with (
        TemporaryDirectory() as folder,
        Installation(Path(folder, "home"), NO_MODELS).serve(command="web"),
    ):
        home, rows, export = Path(folder, "home"), Path(folder, "facts.csv"), Path(folder, "export.jsonl")
        write_rows(rows, facts)
        cost_of(home, "workspace", "create", "benchmark")
        costs = {"verify, still empty": cost_of(home, "verify", *WORKSPACE)}
        costs["import"] = cost_of(home, "import", str(rows), *WORKSPACE)
        costs["verify --workspace"] = cost_of(home, "verify", *WORKSPACE)
        costs["export"] = cost_of(home, "export", *WORKSPACE, str(export))
        with export.open() as lines:
            header = json.loads(next(lines))
        print(f"{facts:,} facts, {int(header['checkpoint'].split()[1]):,} entries")
        costs["verify --bundle"] = cost_of(home, "verify", "--bundle", str(export), "--key", header["key"])
        return costs


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or SIZES
    measured = []
    for facts in sizes:
        measured.append(costs := measure(facts))
        for name, cost in costs.items():
            times = f"{cost.seconds:7.1f} s, {cost.cpu_seconds:7.1f} s of CPU"
            print(f"  {name:<20} {times}, {cost.megabytes:4.0f} MB")
        print(f"  load {os.getloadavg()[1]:.1f}", flush=True)
    if sizes == SIZES:
        for name in ("import", "verify --workspace", "verify --bundle"):
            before, large, after = (costs[name] for costs in measured)
            small = Cost(*map(fmean, zip(astuple(before), astuple(after), strict=True)))
            print(
                f"{name}: {large.seconds / small.seconds:.1f} times the time "
                f"({large.cpu_seconds / small.cpu_seconds:.1f} in CPU; target: at most {MOST_TIME}), "
                f"{large.megabytes / small.megabytes:.2f} times the memory (target: at most {MOST_MEMORY})"
            )


if __name__ == "__main__":
    main()
