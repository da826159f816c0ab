"""Recall, the queue and the dashboard with 1,000,000 facts in the workspace, against 10,000.

python -m tests.benchmarks.scale [--facts N]

One subject of 250 facts is written through the API and given random vectors, then copied in SQL. The copies
have no ledger entries, so only the web server runs. Each size has a PostgreSQL of its own.
It needs 5 GB of disk.
"""

import argparse
import contextlib
import random
import re
import tempfile
from pathlib import Path

import psycopg

from config.runtime import postgres
from memory.retrieval.downloads import DEFAULT_MODEL, ONNX_EXPORT, fetch
from tests.benchmarks.timing import Http, compare, interleave, show
from tests.runtime.installation import Installation

FACTS_EACH, SMALL = 250, 10_000
ACTS = ("likes", "avoids", "collects", "repairs", "paints", "borrows", "sells", "studies", "draws", "cleans")
THINGS = [
    f"{colour} {thing}"
    for colour in ("red", "old", "tiny", "wooden", "Dutch")
    for thing in ("bicycles", "violins", "kites", "clocks", "boats")
]
#: What a copy must not share with its original. Other ids, such as the actor's, stay.
OWN_IDS = {"id", "subject_id", "fact_id", "episode_id"}
TIMES = {"known_from", "known_until", "queued_at", "recorded_at", "created_at", "confirmed_at"}
TABLES = ("subject", "fact", "factstate", "episode", "evidence", "passage")


def write_one_subject(person, agent):
    facts = [
        {
            "subject": "s",
            "text": f"The customer {act} {thing}",
            "epistemic": "reported",
            "evidence": [{"text": f"I am someone who {act} {thing}, as it happens."}],
        }
        for act in ACTS
        for thing in THINGS
    ]
    random.Random(0).shuffle(facts)
    proposed = [each["fact"] for each in agent.call("/api/v1/facts/batch", {"facts": facts})["results"]]
    # The last 20 stay in the queue.
    for place, fact in enumerate(proposed[:230]):
        person.call(f"/api/v1/facts/{fact['id']}/{'endorse' if place < 220 else 'reject'}", {"version": 1})


def copied(table, column, span):
    if column in OWN_IDS:
        return f"md5({column}::text || n)::uuid"
    if column in TIMES:
        return f"{column} - n * interval '2 hours'"
    others = {"entry": f"entry - n * {span}", "key": "key || n" if table == "subject" else "key"}
    return others.get(column, f'"{column}"')


def copy_subject(database, times):
    database.execute(
        """UPDATE memory_passage SET model = %s, dimensions = 384, vector = l2_normalize(
            (SELECT array_agg(random() - 0.5) FROM generate_series(1, 384) WHERE id IS NOT NULL)::halfvec)""",
        [DEFAULT_MODEL],
    )
    database.execute("DELETE FROM memory_comparison")
    database.execute("SET session_replication_role = replica")
    (span,) = database.execute("SELECT size FROM audit_log").fetchone()
    for table in TABLES:
        names = """SELECT column_name FROM information_schema.columns
            WHERE table_name = %s AND is_identity = 'NO'"""
        columns = [name for (name,) in database.execute(names, [f"memory_{table}"])]
        database.execute(
            f"""WITH source AS MATERIALIZED (SELECT * FROM memory_{table})
            INSERT INTO memory_{table} ({", ".join(f'"{column}"' for column in columns)})
            SELECT {", ".join(copied(table, column, span) for column in columns)}
            FROM generate_series(1, {times}) n,
                LATERAL (SELECT * FROM source WHERE n > 0 OFFSET 0) original"""
        )
    database.execute("DELETE FROM memory_tallymark")
    database.execute(
        "INSERT INTO memory_tallymark (workspace_id, entries) SELECT id, %s FROM audit_log", [-span * times]
    )
    database.execute("VACUUM ANALYZE")
    database.execute("CHECKPOINT")


def signed_in(server, name):
    path = server.installation.run("login-link", "--workspace", "scale", "--name", name)
    form = server.fetch("GET", path)
    token = re.search(r'name="csrfmiddlewaretoken" value="([^"]+)"', form.text)[1]
    sent = {"Cookie": cookies(form), "Content_Type": "application/x-www-form-urlencoded"}
    return Http(
        server.url, Cookie=cookies(server.fetch("POST", path, f"csrfmiddlewaretoken={token}", **sent))
    )


def cookies(reply):
    return "; ".join(cookie.partition(";")[0] for cookie in reply.headers.get_all("Set-Cookie"))


def fill(server, facts):
    installation = server.installation
    installation.run("workspace", "create", "scale")
    person, agent = (
        Http(server.url, Authorization=f"Bearer {installation.token('scale', role, role)}")
        for role in ("reviewer", "agent")
    )
    write_one_subject(person, agent)
    host = str(installation.home.database_sockets)
    with psycopg.connect(
        host=host, user=postgres.ROLE, dbname=postgres.DATABASE, autocommit=True
    ) as database:
        copy_subject(database, facts // FACTS_EACH - 1)
    installation.run("consolidate", "--workspace", "scale")


def contestants(server, facts):
    token = server.installation.token
    person, agent = (
        Http(server.url, Authorization=f"Bearer {token('scale', role, role)}")
        for role in ("reviewer", "agent")
    )
    browser, chooser = signed_in(server, "reviewer"), random.Random(0)

    def recall(number):
        subject = f"s{chooser.randrange(1, facts // FACTS_EACH)}"
        query = f"who {chooser.choice(ACTS)} {chooser.choice(THINGS)}, for order {number}?"
        return agent.seconds("/api/v1/recall", {"subjects": [subject], "query": query})

    return {
        "recall": recall,
        "queue, by API": lambda _: person.seconds("/api/v1/proposals?limit=50"),
        "queue screen": lambda _: browser.seconds("/review"),
        "dashboard": lambda _: browser.seconds("/dashboard"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", type=int, default=1_000_000)
    sizes = (SMALL, parser.parse_args().facts)
    fetch(ONNX_EXPORT)
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as running:
        servers = [
            running.enter_context(Installation(Path(scratch, str(size))).serve(command="web"))
            for size in sizes
        ]
        for server, size in zip(servers, sizes, strict=True):
            fill(server, size)
        small, large = (contestants(server, size) for server, size in zip(servers, sizes, strict=True))
        for name in small:
            results = interleave(
                {f"{sizes[0]:,} facts": small[name], f"{sizes[1]:,} facts": large[name]}, 100
            )
            show(name, results)
            (few, _), (many, _) = results.values()
            compare("ratio", many / few, 1.5)


if __name__ == "__main__":
    main()
