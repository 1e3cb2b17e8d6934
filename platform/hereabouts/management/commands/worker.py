from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from hereabouts import programs, startup
from hereabouts.supervisor import Supervisor


class Command(BaseCommand):
    help = "Run Celery workers alone: one for each queue."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=list(programs.QUEUE_THREADS), help="serve this queue only")

    def handle(self, *, queue: str | None, **options: Any) -> None:
        queues = [queue] if queue else programs.QUEUE_THREADS
        Supervisor([programs.worker(name) for name in queues]).run(startup.open_site)
