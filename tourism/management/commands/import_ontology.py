from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tourism.ontology import rdf


class Command(BaseCommand):
    help = "Add the classes of an RDF ontology, such as DATAtourisme's, to the site's."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="Turtle, JSON-LD, RDF/XML or N-Triples")

    def handle(self, file: Path, **options: Any) -> None:
        try:
            with file.open("rb") as stream:
                self.stdout.write(str(rdf.merge(file.name, stream.read(rdf.MOST_BYTES + 1))))
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except rdf.Refused as error:
            raise CommandError(error) from None
