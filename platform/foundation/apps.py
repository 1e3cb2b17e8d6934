from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class FoundationConfig(AppConfig):
    name = "foundation"
    verbose_name = _("Site")

    def ready(self) -> None:
        from foundation import revisions
        from foundation.models import ApiKey, Attribute, Partner, SiteIdentity

        revisions.watch(ApiKey, Attribute, Partner, SiteIdentity)
        post_migrate.connect(revisions.install_triggers, sender=self)
