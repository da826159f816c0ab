"""Time and peak memory of importing, exporting and verifying, at two sizes.

python -m tests.benchmarks.verifying [FACTS ...]
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.importing import MOST_MEMORY, MOST_TIME, SIZES, Cost, cost_of, write_rows

WORKSPACE = ("--workspace", "benchmark")


def measure(facts: int) -> dict[str, Cost]:
    """A command that fails ends the benchmark, so each of these verifications found its store intact."""
    with TemporaryDirectory() as folder:
        # PostgreSQL runs as another user when we are root, and has to reach its home.
        Path(folder).chmod(0o755)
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
    if sizes[-1] == 10 * sizes[0]:
        for name in ("import", "verify --workspace", "verify --bundle"):
            small, large = measured[0][name], measured[-1][name]
            print(
                f"{name}: {large.seconds / small.seconds:.1f} times the time "
                f"({large.cpu_seconds / small.cpu_seconds:.1f} in CPU; target: at most {MOST_TIME}), "
                f"{large.megabytes / small.megabytes:.2f} times the memory (target: at most {MOST_MEMORY})"
            )


if __name__ == "__main__":
    main()
