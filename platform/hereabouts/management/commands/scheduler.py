from typing import Any

from django.core.management import BaseCommand

from hereabouts import programs, startup
from hereabouts.supervisor import Supervisor


class Command(BaseCommand):
    help = "Run the scheduler alone. A site needs exactly one."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        Supervisor([programs.scheduler()]).run(startup.open_site)
