import os
import socket
import sys
import threading
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.beat import Service
from celery.exceptions import SecurityWarning
from django.core.management.base import BaseCommand

from config.celery import app
from config.jobs.reporting import report_jobs
from config.jobs.schedule import SharedScheduler
from config.jobs.workers import WORKERS, Worker
from config.runtime.supervisor import Supervisor, stop_on_signals


class Command(BaseCommand):
    help = "Run background jobs and their schedule. Any number of these may run at once."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", nargs="?", choices=WORKERS, help="run only this worker, not all three")

    def handle(self, *, kind: str | None, **_: Any) -> None:
        if kind is not None:
            _work(kind, WORKERS[kind])
            return
        stop_on_signals()
        with Supervisor() as supervisor:
            start_workers(supervisor)
            while True:
                supervisor.watch()


def start_workers(supervisor: Supervisor) -> None:
    for kind in WORKERS:
        supervisor.start(f"{kind} worker", "worker", kind)


def _work(kind: str, worker: Worker) -> None:
    # The checks would import every view. The warning about root is about pickles, which we do not accept.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # Celery announces its shutdown on standard output, whatever its settings. The log is on standard error.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    report_jobs()
    process = app.Worker(
        hostname=f"{kind}-{os.getpid()}@{socket.gethostname()}",
        queues=worker.queues,
        pool_cls="solo" if worker.threads == 1 else "threads",
        concurrency=worker.threads,
        prefetch_multiplier=1 if worker.threads == 1 else 4,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    if worker.keeps_schedule:
        beat = Service(app, scheduler_cls=SharedScheduler)
        threading.Thread(target=beat.start, name="beat", daemon=True).start()
    process.start()
    sys.exit(process.exitcode)
