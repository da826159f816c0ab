"""Prometheus metrics, for whoever holds ONRECORD_METRICS_TOKEN. None names a workspace or a subject."""

import os
from collections.abc import Iterator
from http import HTTPStatus

import redis
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from config.http.errors import problem
from config.http.probes import database_answers
from config.jobs.workers import QUEUES

REQUEST_SECONDS = Histogram(
    "onrecord_request_seconds",
    "Time taken to answer a request.",
    ["route", "method", "status"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)


class Backends(Collector):
    """What is true of the whole deployment, read afresh at each scrape."""

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("onrecord_database_up", "Whether PostgreSQL answers.", database_answers())
        waiting = _queue_lengths()
        yield GaugeMetricFamily("onrecord_broker_up", "Whether the broker answers.", bool(waiting))
        jobs = GaugeMetricFamily("onrecord_jobs_waiting", "Jobs that no worker has taken.", labels=["queue"])
        for queue, length in waiting.items():
            jobs.add_metric([queue], length)
        yield jobs


def _queue_lengths() -> dict[str, int]:
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1) as broker:
            return {queue: broker.llen(queue) for queue in QUEUES}
    except redis.RedisError:
        return {}


@require_safe
def scrape(request: HttpRequest) -> HttpResponse:
    if not settings.ONRECORD_METRICS_TOKEN:
        return problem(
            HTTPStatus.NOT_FOUND, "not_found", "Metrics are off until ONRECORD_METRICS_TOKEN is set."
        )
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.ONRECORD_METRICS_TOKEN}"
    ):
        refusal = problem(
            HTTPStatus.UNAUTHORIZED, "unauthenticated", "Send the metrics token as a bearer token."
        )
        refusal["WWW-Authenticate"] = "Bearer"
        return refusal
    registry = CollectorRegistry()
    registry.register(Backends())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
