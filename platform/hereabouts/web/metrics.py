"""Prometheus metrics. Each web process counts in a memory-mapped file, and a scrape adds them up."""

import os
from collections.abc import Iterator
from functools import cache

import redis
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from hereabouts.cache import broker
from hereabouts.programs import QUEUE_THREADS
from recommender.models import ModelVersion

REQUEST_SECONDS = Histogram(
    "hereabouts_request_seconds",
    "Time to answer a request.",
    ["view", "status"],
    buckets=[0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registry=None,
)


@cache
def request_seconds(view: str, status: int) -> Histogram:
    return REQUEST_SECONDS.labels(view, status)


class SiteState(Collector):
    """Read at each scrape, so that it is the same from every host."""

    def collect(self) -> Iterator[Metric]:
        waiting = GaugeMetricFamily("hereabouts_tasks_waiting", "Tasks in a queue.", labels=["queue"])
        try:
            with broker() as client:
                for queue in QUEUE_THREADS:
                    waiting.add_metric([queue], client.llen(queue))
        except redis.RedisError:
            waiting.samples.clear()
        yield waiting
        yield GaugeMetricFamily("hereabouts_broker_up", "1 if the broker answers.", value=bool(waiting.samples))

        trained = GaugeMetricFamily(
            "hereabouts_model_trained_timestamp_seconds", "When the live model was trained.", labels=["subject"]
        )
        for subject, time in ModelVersion.objects.filter(live=True).values_list("subject", "created_at"):
            trained.add_metric([subject], time.timestamp())
        yield trained


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponse("Set HEREABOUTS_METRICS_TOKEN to turn metrics on.\n", "text/plain", status=404)
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(SiteState())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(REQUEST_SECONDS)
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)
