from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from tourism.ontology import rdf


class Command(BaseCommand):
    help = "Print the site's ontology as RDF, with its relevances and category mappings."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=["turtle", "json-ld", "xml"], default="turtle")

    def handle(self, format: str, **options: Any) -> None:
        self.stdout.write(rdf.export(format))
