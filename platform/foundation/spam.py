"""What a public form that sends mail needs against abuse."""

from typing import Any

from django import forms
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

HOUR = 3600


def over_limit(action: str, who: str, most: int) -> bool:
    """Count one more action this hour. Only a keyed hash of `who` is kept, in the cache, and only for that hour."""
    counter = f"{action}:{salted_hmac(action, who).hexdigest()}"
    return (1 if cache.add(counter, 1, HOUR) else cache.incr(counter)) > most


class GuardedForm(forms.Form):
    """Has a field that people never see and robots fill in, and an hourly limit for each network address."""

    per_hour = 20
    fax = forms.CharField(required=False, widget=forms.TextInput({"hidden": True, "autocomplete": "off"}))

    def __init__(self, request: HttpRequest | None = None, **options: Any) -> None:
        super().__init__(request.POST if request else None, **options)
        self.sender = request.META["REMOTE_ADDR"] if request else ""

    def clean(self) -> None:
        if self.cleaned_data.get("fax"):
            raise forms.ValidationError(_("This looks automated. Turn off automatic form filling and try again."))
        if not self.errors and over_limit(type(self).__name__, self.sender, self.per_hour):
            raise forms.ValidationError(_("That is a lot in a short time. Please try again in an hour."))
