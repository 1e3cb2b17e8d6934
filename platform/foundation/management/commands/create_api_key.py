from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from foundation.models import ApiKey, Partner, Scope


class Command(BaseCommand):
    help = "Make an API key for a partner, who is created if new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the partner's name")
        parser.add_argument("--unlimited", action="store_true", help="set no limit on requests per minute")
        parser.add_argument(
            "--scope", action="append", choices=Scope.values, help="allow only this; repeat for more (default: all)"
        )

    def handle(self, name: str, unlimited: bool, scope: list[str] | None, **options: Any) -> None:
        name = name.strip()
        try:
            Partner(name=name).clean_fields()
        except ValidationError as error:
            raise CommandError(f"The partner's name: {' '.join(error.messages)}") from None
        key = ApiKey(partner=Partner.objects.get_or_create(name=name)[0])
        if scope:
            key.scopes = sorted(set(scope))
        if unlimited:
            key.requests_per_minute = None
        secret = key.generate_secret()
        key.save()
        self.stdout.write(f"The key for {name}, shown only this once: {secret}")
