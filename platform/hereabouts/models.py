import secrets

from django.db import models


def new_secret_key() -> str:
    return secrets.token_urlsafe(50)


class Demo(models.TextChoices):
    EMPTY = "empty"
    FILLING = "filling"
    FILLED = "filled"


class Installation(models.Model):
    """The one row about the site itself. It is in the database so that every host, and every backup, has it."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    secret_key = models.CharField(max_length=100, default=new_secret_key)
    demo = models.CharField(max_length=10, choices=Demo, blank=True, help_text="Blank on a real site.")

    def __str__(self) -> str:
        return "Demo site" if self.demo else "Site"
