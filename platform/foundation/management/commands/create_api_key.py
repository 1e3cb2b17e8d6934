from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from foundation.models import ApiKey, Partner


class Command(BaseCommand):
    help = "Make an API key for a partner, who is created if new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the partner's name")
        parser.add_argument("--unlimited", action="store_true", help="set no limit on requests per minute")

    def handle(self, name: str, unlimited: bool, **options: Any) -> None:
        key = ApiKey(partner=Partner.objects.get_or_create(name=name)[0])
        if unlimited:
            key.requests_per_minute = None
        secret = key.generate_secret()
        key.save()
        self.stdout.write(f"The key for {name}, shown only this once: {secret}")
