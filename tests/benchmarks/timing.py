"""What the speed benchmarks share: a client that keeps its connection, and turns taken in random order."""

import http.client
import json
import random
import statistics
import time
from urllib.parse import urlsplit

WARM_UP = 30


class Http:
    def __init__(self, url, **headers):
        self.connection, self.headers = http.client.HTTPConnection(urlsplit(url).netloc, timeout=300), headers

    def call(self, path, body=None):
        """A POST if there is a body. Gives the reply, parsed if it is JSON."""
        content = None if body is None else json.dumps(body).encode()
        self.connection.request("GET" if body is None else "POST", path, content, self.headers)
        response = self.connection.getresponse()
        reply = response.read()
        assert response.status in (200, 201), (path, response.status, reply[:500])
        return json.loads(reply) if "json" in response.headers["Content-Type"] else reply

    def seconds(self, path, body=None):
        started = time.perf_counter()
        self.call(path, body)
        return time.perf_counter() - started


def interleave(contestants, rounds):
    """Milliseconds at p50 and p95 for each function, which takes a round's number and gives its seconds."""
    order, shuffler = list(contestants), random.Random(0)
    taken = {name: [] for name in order}
    for number in range(WARM_UP + rounds):
        shuffler.shuffle(order)
        for name in order:
            taken[name].append(contestants[name](number) * 1000)
    kept = {name: times[WARM_UP:] for name, times in taken.items()}
    return {
        name: (statistics.median(times), statistics.quantiles(times, n=20)[-1])
        for name, times in kept.items()
    }


def show(title, results):
    print(f"\n{title:<44}{'p50 ms':>8}{'p95 ms':>8}")
    for name, (median, tail) in results.items():
        print(f"  {name:<42}{median:8.1f}{tail:8.1f}", flush=True)


def compare(title, ratio, target):
    print(
        f"  {title:<42}{ratio:8.2f}   target {target}: {'met' if ratio <= target else 'MISSED'}", flush=True
    )
