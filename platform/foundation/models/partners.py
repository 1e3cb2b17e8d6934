import hashlib
import secrets

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _


class Partner(models.Model):
    name = models.CharField(_("name"), max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Scope(models.TextChoices):
    READ = "read", _("Read listings, places, sales and the ontology")
    WRITE = "write", _("Add, change and withdraw its own records")
    RECOMMEND = "recommend", _("Get recommendations and suggestions")
    EVENTS = "events", _("Record its visitors' events")
    VISITORS = "visitors", _("Read, change and erase its visitors' data")
    ESTIMATE = "estimate", _("Get price estimates")


def every_scope() -> list[str]:
    return list(Scope.values)


class ApiKey(models.Model):
    partner = models.ForeignKey(Partner, models.CASCADE, related_name="keys")
    prefix = models.CharField(_("starts with"), max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    scopes = ArrayField(models.CharField(max_length=20, choices=Scope), verbose_name=_("may"), default=every_scope)
    requests_per_minute = models.PositiveIntegerField(
        _("requests per minute"), default=600, null=True, blank=True, help_text=_("Empty means no limit.")
    )
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True)

    class Meta:
        verbose_name = _("API key")

    def __str__(self) -> str:
        return f"{self.prefix}…"

    @staticmethod
    def digest_of(secret: str) -> str:
        # A fast hash is enough: the secret is 256 random bits, not a password.
        return hashlib.sha256(secret.encode()).hexdigest()

    def generate_secret(self) -> str:
        """Give this key a new secret and return it. Only its digest is kept."""
        secret = f"hk_{secrets.token_urlsafe(32)}"
        self.prefix, self.digest = secret[:9], self.digest_of(secret)
        return secret
