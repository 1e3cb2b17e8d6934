from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from foundation.imports.command import FileCommand
from foundation.imports.options import Options
from foundation.imports.reports import Report
from foundation.models import Partner
from recommender import catalogs
from recommender.imports import import_events


class Command(FileCommand):
    help = "Add a past click log, with the columns visitor, item and time."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--catalog", required=True, choices=sorted(catalogs.registered))
        parser.add_argument("--partner", metavar="NAME", help="whose visitors these are, if not the site's own")

    @transaction.atomic
    def load(self, path: Path, report: Report, options: Options, given: dict[str, Any]) -> None:
        partner = Partner.objects.filter(name=given["partner"]).first()
        if given["partner"] and not partner:
            partner = Partner.objects.create(name=given["partner"])
            report.notes.append(f"{partner} is a new partner.")
        import_events(
            given["catalog"], path, report, options, partner=partner, source=given["source"], dry_run=given["dry_run"]
        )
        transaction.set_rollback(given["dry_run"])
