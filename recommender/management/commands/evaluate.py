import dataclasses
import os
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.module_loading import import_string
from rich.console import Console

from recommender import catalogs, subjects
from recommender.catalogs import Catalog
from recommender.evaluation import sources
from recommender.learning.protocols.arguments import add_study_arguments
from recommender.learning.protocols.studies import CannotEvaluate
from recommender.learning.protocols.tables import Table


def share(text: str) -> float:
    if not 0 < float(text) < 1:
        raise ArgumentTypeError("it must lie between 0 and 1")
    return float(text)


def writable(text: str) -> Path:
    """Checked at once, since the file is written only after all the training."""
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ArgumentTypeError(f"{text} cannot be written")
    return path


def subject_of(pack: Path) -> str:
    """A pack with a training file and no items is for the subject that is not a catalog, such as prices."""
    others = [name for name, subject in subjects.registered.items() if subject.evaluator]
    if others and any(pack.glob("train.csv*")) and not any(pack.glob("items.csv*")):
        return others[0]
    return sources.catalog_of_pack(pack).name


class Command(BaseCommand):
    help = "Compare methods on the site's own data, or on a pack folder. It changes nothing."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add_study_arguments(parser, {name: None for each in catalogs.registered.values() for name in each.protocols})
        parser.add_argument("--catalog", choices=list(subjects.registered), help="a pack's is known by its columns")
        parser.add_argument("--test-share", type=share, default=0.1, help="the newest part of the site's own events")
        parser.add_argument("--report", type=writable, metavar="FILE.html", help="also write the tables with plots")

    def handle(self, pack: Path | None, catalog: str | None, report: Path | None, **given: Any) -> None:
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(settings.TRAINING_THREADS)
        try:
            if not (name := catalog or (pack and subject_of(pack))):
                raise CannotEvaluate("Give --catalog for the site's own events, or a pack folder.")
            if evaluator := subjects.registered[name].evaluator:
                tables = import_string(evaluator)(pack, given["methods"], given["sample"], self.tell)
            else:
                tables = self.evaluate(catalogs.registered[name], pack, given)
        except CannotEvaluate as cause:
            raise CommandError(cause) from None
        source = f"the pack {pack.resolve().name}" if pack else "the site's own data"
        title = f"Evaluation of {name} on {source}"
        self.stdout.write("\n\n".join([title, *map(str, tables)]))
        if report:
            from recommender.evaluation.report import render

            report.write_text(render(title, tables), encoding="utf-8")

    def tell(self, line: str) -> None:
        self.stderr.write(line, str)

    def evaluate(self, catalog: Catalog, pack: Path | None, given: dict[str, Any]) -> list[Table]:
        if given["protocol"] not in catalog.protocols:
            raise CannotEvaluate(f"The protocols for {catalog.name} are: {', '.join(catalog.protocols)}.")
        study = sources.read_pack(catalog, pack, self.tell) if pack else sources.read_site(catalog, given["test_share"])
        with Console(stderr=True).status("Evaluating") as status:
            study = dataclasses.replace(
                study,
                asked=given["methods"],
                sample=given["sample"],
                seed=given["seed"],
                options=settings.TRAINING_OPTIONS,
                report=status.update,
            )
            return import_string(catalog.protocols[given["protocol"]])(study)
