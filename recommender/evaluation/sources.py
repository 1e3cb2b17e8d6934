"""Read what a study needs from the site's own tables, or from a pack folder by way of the site's importers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import StringIO
from pathlib import Path

import numpy as np
from django.core.management import CommandError, call_command, get_commands, load_command_class
from django.db import connection, transaction
from django.db.models import Max, Model

from foundation.imports.options import Options
from foundation.imports.reports import Report, Stopped
from foundation.imports.survey import surveyed
from foundation.imports.targets import Target
from foundation.models import Attribute, Source
from recommender import catalogs, reading
from recommender.catalogs import Catalog
from recommender.learning.protocols.arguments import pack_files
from recommender.learning.protocols.studies import CannotEvaluate, Study
from recommender.models import Event


def read_site(catalog: Catalog, test_share: float) -> Study:
    """The newest events are held out."""
    items = reading.read_items(catalog)
    if not len(items):
        raise CannotEvaluate(f"There are no {catalog.name} to evaluate on.")
    log, _ = reading.read_log(catalog, items)
    return Study(items, log, catalog.advisor(items), int(len(log) * (1 - test_share)), _paths(catalog))


def load(tell: Callable[[str], object], command: str, file: Path, *options: str) -> None:
    """`tell` gets what the importer has to say."""
    said = StringIO()
    try:
        call_command(command, str(file.absolute()), *options, stdout=said)
    except CommandError as cause:
        raise CannotEvaluate(f"{file}: {cause}") from None
    finally:
        for line in said.getvalue().splitlines():
            tell(f"{file.name}: {line}")


def read_pack(catalog: Catalog, folder: Path, tell: Callable[[str], object]) -> Study:
    items_file, train_file, test_file = pack_files(folder)
    with empty_tables(catalog.model, Event):
        load(tell, f"import_{catalog.name}", items_file)
        load(tell, "import_events", train_file, f"--catalog={catalog.name}")
        last_trained = Event.objects.aggregate(id=Max("id"))["id"]
        load(tell, "import_events", test_file, f"--catalog={catalog.name}")
        items = reading.read_items(catalog)
        log, ids = reading.read_log(catalog, items)
        advisor = catalog.advisor(items)
    held_out = ids > last_trained
    return Study(items, log[np.argsort(held_out, kind="stable")], advisor, int((~held_out).sum()), _paths(catalog))


def catalog_of_pack(folder: Path) -> Catalog:
    """Of the catalogs whose required columns the items have by name, the one that requires the most."""
    file, fitting = pack_files(folder)[0], {}
    for name in catalogs.registered:
        target: Target = load_command_class(get_commands()[f"import_{name}"], f"import_{name}").target  # type: ignore[attr-defined]
        required = {column.name for column in target.columns if column.required}
        try:
            with surveyed(file, target, Options(), Report()) as survey:
                if required <= {header.casefold() for header in survey.evidence}:
                    fitting[name] = len(required)
        except Stopped as cause:
            raise CannotEvaluate(f"{file}: {cause}") from None
    if not fitting:
        raise CannotEvaluate(f"The columns of {file} do not say which catalog it is. Give --catalog.")
    return catalogs.registered[max(fitting, key=fitting.__getitem__)]


def _paths(catalog: Catalog) -> dict[str, str]:
    return catalog.method_paths | catalog.evaluation_paths


@contextmanager
def empty_tables(*models: type[Model]) -> Iterator[None]:
    """Hide the site's tables behind temporary ones of the same names, which PostgreSQL looks in first.

    They have no triggers, so the site's writers and caches notice nothing. All is rolled back at the end.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        hidden: list[type[Model]] = [*models, Attribute, Source]
        for model in hidden:
            table = model._meta.db_table
            cursor.execute(f"CREATE TEMPORARY TABLE {table} (LIKE {table} INCLUDING ALL)")
        # A statement prepared earlier would go on reading the site's tables.
        cursor.execute("DISCARD PLANS")
        yield
        transaction.set_rollback(True)
