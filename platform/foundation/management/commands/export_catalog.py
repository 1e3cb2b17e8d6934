from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from foundation.imports.export import csv_text
from foundation.imports.targets import all_targets


class Command(BaseCommand):
    help = "Write a catalog, private attributes included, as CSV that the import commands read back."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("catalog", choices=sorted(all_targets()))
        parser.add_argument("file", type=Path)

    def handle(self, catalog: str, file: Path, **options: Any) -> None:
        target = all_targets()[catalog]
        records = target.model._default_manager.all()
        try:
            with file.open("w", encoding="utf-8", newline="") as output:
                output.writelines(csv_text(target, records))
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror}.") from None
        self.stdout.write(f"Wrote {records.count():,} {catalog} to {file}.")
