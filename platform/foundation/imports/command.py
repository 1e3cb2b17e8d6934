"""What the import commands share: options, a progress bar and the closing report."""

from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.validators import slug_re
from rich.console import Console
from rich.progress import Progress

from foundation.imports.files import encoding_named
from foundation.imports.options import DAY_ORDERS, DECIMAL_MARKS, Options
from foundation.imports.pipeline import import_file
from foundation.imports.reports import Report, Stopped
from foundation.imports.targets import Target
from foundation.models import Source

PROBLEMS_SHOWN = 25


def pair(text: str) -> tuple[str, str]:
    name, _, value = text.rpartition("=")
    if not (name and value):
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip(), value.strip()


def source_name(text: str) -> str:
    if text and not (slug_re.match(text) and len(text) <= 50):
        raise ArgumentTypeError("use up to 50 letters, digits, hyphens and underscores")
    return text


class FileCommand(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        repeated: dict[str, Any] = {"type": pair, "action": "append", "default": []}
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="show what would happen, and change nothing")
        parser.add_argument("--source", type=source_name, default="", metavar="NAME", help="ids become NAME:id")
        parser.add_argument("--map", metavar="HEADER=COLUMN", help="or HEADER=attribute, or HEADER=ignore", **repeated)
        parser.add_argument("--unit", metavar="COLUMN=UNIT", help="such as area=sqft or price=million", **repeated)
        parser.add_argument("--set", metavar="COLUMN=VALUE", help="a value for rows that have none", **repeated)
        parser.add_argument("--decimal", choices=DECIMAL_MARKS, help="how to read 1.234 and 1,234")
        parser.add_argument("--dates", choices=DAY_ORDERS, help="how to read 01/02/2024")
        parser.add_argument("--encoding", type=encoding_named, default="", help="if not UTF-8, UTF-16 or Windows-1252")
        parser.add_argument("--problems", type=Path, metavar="FILE", help="write every refused row's cause as CSV")

    def load(self, path: Path, report: Report, options: Options, given: dict[str, Any]) -> None:
        raise NotImplementedError

    def handle(self, file: Path, **given: Any) -> None:
        if not Path(file).is_file():
            raise CommandError(f"There is no file {file}.")
        if given["problems"]:
            try:
                given["problems"].open("a").close()
            except OSError as error:
                raise CommandError(f"{given['problems']} cannot be written: {error.strerror}.") from None
        options = Options(
            columns=dict(given["map"]),
            units=dict(given["unit"]),
            defaults=dict(given["set"]),
            decimal=given["decimal"] or "",
            dates=given["dates"] or "",
            encoding=given["encoding"],
        )
        console, report = Console(stderr=True), Report()
        try:
            with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
                task = bar.add_task("Reading", total=1)
                report.progress = lambda stage, share: bar.update(task, description=stage, completed=share)
                self.load(Path(file), report, options, given)
        except (Stopped, OSError) as cause:
            raise CommandError(f"{cause} Nothing was changed.") from None
        finally:
            self.explain(report, given)
        self.stdout.write(f"Dry run, so nothing was changed: {report}." if given["dry_run"] else f"{report}.")

    def explain(self, report: Report, given: dict[str, Any]) -> None:
        if given["dry_run"] and report.preview:
            self.stdout.write(f"Read as {report.format}:")
            for entry in report.preview:
                use = entry["use"] + (f" × {entry['factor']:g}" if entry["factor"] else "")
                self.stdout.write(f"  {entry['header'][:30]:30} → {use:20} {', '.join(map(repr, entry['examples']))}")
        for line, outcome, cause in sorted(report.problems)[:PROBLEMS_SHOWN]:
            self.stdout.write(f"Line {line}, {outcome}: {cause}")
        if given["problems"]:
            given["problems"].write_text(report.problems_csv(), encoding="utf-8-sig", newline="")
        elif len(report.problems) > PROBLEMS_SHOWN:
            self.stdout.write(f"…and {len(report.problems) - PROBLEMS_SHOWN:,} more; --problems FILE lists them.")
        for note in report.remarks():
            self.stdout.write(note)


class CatalogCommand(FileCommand):
    target: Target

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        verb = "archive" if self.target.archives else "delete"
        parser.add_argument("--complete", action="store_true", help=f"{verb} the source's records that the file lacks")
        parser.add_argument("--allow-shrink", action="store_true", help="with --complete: confirm a file that is held")

    def load(self, path: Path, report: Report, options: Options, given: dict[str, Any]) -> None:
        switches = {name: given[name] for name in ("source", "complete", "allow_shrink", "dry_run")}
        saved = Source.objects.filter(catalog=self.target.name, name=given["source"]).first()
        import_file(self.target, path, report, options.over(saved.options if saved else {}), **switches)
