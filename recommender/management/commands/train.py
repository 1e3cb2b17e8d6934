import argparse
import os
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.module_loading import import_string
from rich.console import Console

from recommender import subjects
from recommender.models import TrainingRun


class Command(BaseCommand):
    help = "Train now, after any run under way. Exits 0 once the new model is live."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("subject", nargs="?", choices=list(subjects.registered), help="default: all that are due")
        parser.add_argument("--run", type=int, help=argparse.SUPPRESS)  # a worker's way in

    def handle(self, subject: str | None, run: int | None, **options: Any) -> None:
        # torch and LightGBM read this when they are first imported.
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(settings.TRAINING_THREADS)
        # Training shares the cores with visitors' requests, and threads that spin while they wait would stall it.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        if run:
            subjects.execute(TrainingRun.objects.get(pk=run))
            return
        due = [subject] if subject else [n for n, s in subjects.registered.items() if import_string(s.is_due)(n)]
        if not due:
            self.stdout.write("Nothing is due. Name a subject to train it anyway.")
        failures = []
        for name in due:
            job = TrainingRun.objects.create(subject=name)
            with Console(stderr=True).status(f"Training {name}"):
                subjects.execute(job)
            if job.state == TrainingRun.State.DONE:
                self.stdout.write(job.message)
            else:
                failures.append(job.message)
        if failures:
            raise CommandError("\n".join(failures))
