import hashlib
import io
from typing import IO, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

LARGEST_UPLOAD_PIXELS = 120_000_000
# 4.5 to 1 against the darkest background that text in the site's colour is set on.
LIGHTEST_COLOUR = 0.14


class Image(models.Model):
    """An uploaded picture. It lives in the database, so that servers need share no disk."""

    digest = models.CharField(primary_key=True, max_length=32, editable=False)
    content = models.BinaryField()
    stored_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.digest

    def get_absolute_url(self) -> str:
        return reverse("image", args=[self.digest])

    @classmethod
    def store(cls, upload: IO[bytes], longest_side: int = 2000) -> Self:
        """Keep an upload as upright WebP. Encoding it afresh drops its metadata, which may say where it was taken."""
        from PIL import Image as Pillow
        from PIL import ImageOps

        encoded = io.BytesIO()
        try:
            picture = Pillow.open(upload, formats=["JPEG", "PNG", "WEBP", "GIF", "AVIF"])
            if picture.width * picture.height > LARGEST_UPLOAD_PIXELS:
                raise Pillow.DecompressionBombError
            picture.thumbnail((longest_side, longest_side))
            ImageOps.exif_transpose(picture).convert("RGBA").save(encoded, "WEBP", quality=85)
        except Pillow.DecompressionBombError:
            raise ValidationError(_("This picture has more than 120 million pixels.")) from None
        except (OSError, SyntaxError):
            raise ValidationError(_("This is not a whole JPEG, PNG, WebP, GIF or AVIF picture.")) from None
        content = encoded.getvalue()
        return cls.objects.update_or_create(
            digest=hashlib.sha256(content).hexdigest()[:32], defaults={"content": content}
        )[0]


def validate_colour(colour: str) -> None:
    RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Give a colour such as #14604f."))(colour)
    light = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in (b / 255 for b in bytes.fromhex(colour[1:]))
    ]
    if 0.2126 * light[0] + 0.7152 * light[1] + 0.0722 * light[2] > LIGHTEST_COLOUR:
        raise ValidationError(_("Links in this colour would be hard to read. Choose a darker one."))


class SiteIdentity(models.Model):
    """What the operator sets about the public site. It has one row; read it with `foundation.site.identity`."""

    class AreaUnit(models.TextChoices):
        METRES = "m2", _("m² and kilometres")
        FEET = "ft2", _("ft² and miles")

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("name"), max_length=60, blank=True)
    tagline = models.CharField(_("headline"), max_length=120, blank=True, help_text=_("On the home page."))
    logo = models.ForeignKey(Image, models.SET_NULL, null=True, blank=True, editable=False, related_name="+")
    colour = models.CharField(_("colour"), max_length=7, default="#14604f", validators=[validate_colour])
    contact_email = models.EmailField(
        _("contact address"), blank=True, help_text=_("Receives the enquiries that have no agent.")
    )
    area_unit = models.CharField(_("units"), max_length=3, choices=AreaUnit, default=AreaUnit.METRES)
    currency = models.CharField(
        _("currency"),
        max_length=3,
        blank=True,
        validators=[RegexValidator(r"^[A-Z]{3}\Z", _("Give a code such as EUR."))],
        help_text=_("Shown with prices that name none."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("site identity")

    def __str__(self) -> str:
        return self.name or settings.SITE_NAME
