"""Imports that a worker carries out: uploads from the admin, and feeds on a schedule."""

import tempfile
import time
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from celery import shared_task
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from foundation import jobs
from foundation.imports.fetching import download
from foundation.imports.options import Options
from foundation.imports.pipeline import import_file
from foundation.imports.reports import Held, Report, Stopped
from foundation.imports.targets import all_targets
from foundation.models import FilePart, ImportRun, Source

PROBLEMS_SHOWN = 50
KEEP_FILES, KEEP_RUNS = timedelta(days=14), timedelta(days=90)
LOST_AFTER = timedelta(minutes=10)


def store(run: ImportRun, pieces: Iterable[bytes]) -> None:
    with transaction.atomic():
        for piece in pieces:
            FilePart.objects.create(run=run, content=piece)


def queue(run: ImportRun) -> None:
    """Save the run, new or finished, as waiting. If the broker is down, `fetch_due_feeds` sends it later."""
    run.state, run.progress, run.message, run.attempts = run.State.QUEUED, 0, "", 0
    run.started_at = run.finished_at = None
    run.save()
    transaction.on_commit(lambda: run_import.delay(run.pk), robust=True)


def fetch(source: Source, *, dry_run: bool) -> ImportRun:
    run = ImportRun(
        catalog=source.catalog, source=source, options=source.options, complete=source.complete, dry_run=dry_run
    )
    queue(run)
    return run


@shared_task
def run_import(run_id: int) -> None:
    if run := ImportRun.objects.filter(pk=run_id, finished_at=None).first():
        jobs.run(run, f"import {run.catalog} {run.source_id}", _work)


@shared_task
def fetch_due_feeds() -> None:
    now = timezone.now()
    with jobs.turn("feeds"):
        waiting = ImportRun.objects.filter(state=ImportRun.State.QUEUED, created_at__lt=now - LOST_AFTER)
        for run_id in waiting.values_list("pk", flat=True):
            run_import.delay(run_id)
        scheduled = Source.objects.exclude(url="").filter(every_hours__gt=0)
        for source in scheduled.exclude(runs__state__in=[ImportRun.State.QUEUED, ImportRun.State.RUNNING]):
            last = source.runs.filter(file_name="", dry_run=False).aggregate(last=Max("created_at"))["last"]
            if not last or now - last >= timedelta(hours=source.every_hours or 0):
                fetch(source, dry_run=False)
    FilePart.objects.filter(run__finished_at__lt=now - KEEP_FILES).delete()
    ImportRun.objects.filter(finished_at__lt=now - KEEP_RUNS).only("pk").delete()


def _work(run: ImportRun) -> str:
    reported = 0.0

    def progress(stage: str, share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > 1:
            run.report(share * 0.3 if stage == "Reading" else 0.3 + share * 0.6, f"{stage}…")
            reported = time.monotonic()

    report, run.held = Report(progress), False
    try:
        _import(run, report)
    except Stopped as cause:
        run.held = isinstance(cause, Held)
        raise jobs.Declined(cause) from None
    finally:
        run.problems_csv = report.problems_csv() if report.problems else ""
        run.findings = {
            "format": report.format,
            "shrinks": report.shrinks,
            "counts": report.counts,
            "notes": report.remarks(),
            "preview": report.preview,
            "problems": sorted(report.problems)[:PROBLEMS_SHOWN],
        }
    return f"Only a preview: {report}." if run.dry_run else f"{report}."


def _import(run: ImportRun, report: Report) -> None:
    if run.source and not run.file_name and not run.parts.exists():
        run.report(0, "Fetching…")
        store(run, download(run.source.url))
        # An older copy of the feed, perhaps held for review, must not be applied over this one.
        FilePart.objects.filter(run__source=run.source, run__file_name="", run__lt=run.pk).delete()
    with tempfile.NamedTemporaryFile(prefix="hereabouts-import-") as file:
        for content in run.parts.order_by("pk").values_list("content", flat=True).iterator(chunk_size=4):
            file.write(content)
        file.flush()
        import_file(
            all_targets()[run.catalog],
            Path(file.name),
            report,
            Options(**run.options),
            source=run.source.name if run.source else "",
            complete=run.complete,
            allow_shrink=run.allow_shrink,
            dry_run=run.dry_run,
        )
    if not run.dry_run:
        run.parts.all().delete()
