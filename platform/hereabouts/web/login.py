"""The admin's login form, with a limit on failed attempts."""

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

WINDOW_SECONDS = 15 * 60
# An account's limit is the higher, so that one address cannot lock its owner out.
LIMITS = {"address": 10, "account": 50}


def throttled_login(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return admin.site.login(request)
    account = User.normalize_username(request.POST.get("username", "").strip())
    counters = []
    for kind, value in [("address", request.META["REMOTE_ADDR"]), ("account", account)]:
        counters.append(counter := f"login:{salted_hmac(kind, value).hexdigest()}")
        # Counted before the password is tried, so that attempts sent together count too.
        if not cache.add(counter, 1, WINDOW_SECONDS) and cache.incr(counter) > LIMITS[kind]:
            message = _("Too many failed logins. Try again in %d minutes.") % (WINDOW_SECONDS // 60)
            return HttpResponse(message, "text/plain; charset=utf-8", 429, headers={"Retry-After": WINDOW_SECONDS})
    response = admin.site.login(request)
    if request.user.is_authenticated and request.user.get_username() == account:
        for counter in counters:
            cache.decr(counter)
    return response
