import json
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from foundation import push


class SubscriptionField(forms.CharField):
    """A browser's Web Push subscription, which the page's script fills in. None if there is none."""

    def __init__(self) -> None:
        super().__init__(required=False, max_length=4000, widget=forms.HiddenInput)

    def clean(self, value: Any) -> dict[str, Any] | None:
        if not (text := super().clean(value)):
            return None
        try:
            subscription = json.loads(text)
        except (ValueError, RecursionError):
            raise forms.ValidationError(_("The subscription is not JSON.")) from None
        return push.clean_subscription(subscription)
