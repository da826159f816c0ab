"""A real server in a scratch home, for the benchmarks that go through the API."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.runtime.installation import Installation, Server, eventually

WORKSPACE = "benchmark"
BATCH = 200
WAIT_SECONDS = 3600


def data_file(name: str) -> Path:
    folder = os.environ.get("ONRECORD_TEST_DATA")
    if not folder:
        sys.exit(f"Set ONRECORD_TEST_DATA to the folder that holds {name}.")
    return Path(folder) / name


def json_lines(name: str) -> list[Any]:
    return [json.loads(line) for line in data_file(name).read_text().splitlines()]


@dataclass(frozen=True)
class LiveStore:
    server: Server
    person: str
    agent: str

    def call(self, token: str, method: str, route: str, body: object = None) -> Any:
        reply = self.server.api(token, method, route, body)
        if reply.status >= 300:
            sys.exit(f"{method} {route} gave {reply.status}: {reply.text}")
        return reply.json

    def know(self, facts: Sequence[dict[str, Any]]) -> list[str]:
        """Write the facts and endorse them. A person's own endorsement would add an episode to a bare one."""
        ids = []
        for start in range(0, len(facts), BATCH):
            batch = [{"epistemic": "reported", **fact} for fact in facts[start : start + BATCH]]
            for result in self.call(self.agent, "POST", "/facts/batch", {"facts": batch})["results"]:
                fact = result["fact"]
                if fact["id"] not in ids:
                    self.call(
                        self.person, "POST", f"/facts/{fact['id']}/endorse", {"version": fact["version"]}
                    )
                ids.append(fact["id"])
        return ids

    def wait_for(self, work: str) -> None:
        def drained() -> bool:
            time.sleep(1)
            return not self.call(self.person, "GET", "/health")["backlog"][work]

        eventually(drained, WAIT_SECONDS)

    def recall(self, subject: str, query: str) -> Any:
        return self.call(self.agent, "POST", "/recall", {"subjects": [subject], "query": query, "limit": 10})


@contextmanager
def live_store(**variables: str) -> Iterator[LiveStore]:
    with tempfile.TemporaryDirectory(prefix="onrecord-benchmark-") as scratch:
        # A developer's own database must not be filled with this.
        isolated = {"DATABASE_URL": "", "REDIS_URL": "", "ONRECORD_RATE_LIMIT": "off"}
        installation = Installation(Path(scratch) / "home", isolated | variables)
        with installation.serve() as server:
            installation.run("workspace", "create", WORKSPACE)
            person = installation.token(WORKSPACE, "person", "admin")
            yield LiveStore(server, person, installation.token(WORKSPACE, "agent", "agent"))
