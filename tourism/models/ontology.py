from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _


class PlaceClass(models.Model):
    """A class of the ontology. `tourism.ontology.store` reads them all as one graph."""

    class Kind(models.TextChoices):
        CULTURE = "culture", _("Culture")
        NATURE = "nature", _("Nature")
        LEISURE = "leisure", _("Leisure")
        SPORT = "sport", _("Sport")
        FOOD = "food", _("Food and drink")
        SHOP = "shop", _("Shopping")
        LODGING = "lodging", _("Lodging")
        TRANSPORT = "transport", _("Transport")
        SERVICE = "service", _("Everyday service")

    class Setting(models.TextChoices):
        INDOOR = "indoor", _("Indoors")
        OUTDOOR = "outdoor", _("Outdoors")

    name = models.CharField(
        _("name"),
        max_length=100,
        unique=True,
        validators=[RegexValidator(r"^[\w-]+\Z", _("Use letters and digits without spaces, as in ParkAndGarden."))],
        help_text=_("The name in the API and in RDF, such as ParkAndGarden."),
    )
    label = models.CharField(_("label"), max_length=200)
    parents = models.ManyToManyField("self", symmetrical=False, related_name="children", blank=True)
    kind = models.CharField(
        _("kind"),
        max_length=10,
        choices=Kind,
        blank=True,
        help_text=_("Empty: as its parents. Lodging, transport and services are not things to do."),
    )
    setting = models.CharField(
        _("setting"), max_length=10, choices=Setting, blank=True, help_text=_("Empty: as its parents.")
    )
    interest = models.CharField(
        _("offered as the interest"),
        max_length=50,
        blank=True,
        help_text=_("The words on its button in the guide, such as Museums. Empty: no button."),
    )
    relevance = models.JSONField(
        default=dict, blank=True, editable=False, help_text="From 0 to 2 by context factor. Empty: its parents' mean."
    )

    class Meta:
        ordering = ["label"]
        verbose_name = _("class")
        verbose_name_plural = _("classes")

    def __str__(self) -> str:
        return self.label


class Term(models.Model):
    """A word or OpenStreetMap tag that means a class, besides the class's own name and label."""

    text = models.CharField(
        _("category"), max_length=200, unique=True, help_text=_("Such as wine bar, tourism=museum or shop=*.")
    )
    place_class = models.ForeignKey(PlaceClass, models.CASCADE, verbose_name=_("class"), related_name="terms")

    class Meta:
        ordering = ["text"]
        verbose_name = _("category mapping")

    def __str__(self) -> str:
        return self.text


class RelevanceEdit(models.Model):
    """One saved change to the relevance grid, kept so that it can be undone."""

    time = models.DateTimeField(auto_now_add=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    changes = models.JSONField(help_text="Rows of class name, factor, value before and value after.")

    class Meta:
        ordering = ["-id"]
        verbose_name = _("relevance edit")
        verbose_name_plural = _("relevance")

    def __str__(self) -> str:
        return f"{len(self.changes)} relevances at {self.time:%Y-%m-%d %H:%M}"
