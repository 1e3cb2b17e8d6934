"""Reads settings from the environment, so that a wrong value names its variable and what is expected."""

import os
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured
from environ import Env

T = TypeVar("T")

SWITCH = dict.fromkeys(["on", "true", "yes", "1"], True) | dict.fromkeys(["off", "false", "no", "0"], False)


def read(name: str, default: T, parse: Callable[[str], T], expected: str) -> T:
    """An empty variable counts as unset. The value stays out of the message, since it may hold a password."""
    text = os.environ.get(name, "").strip()
    try:
        return parse(text) if text else default
    except (ValueError, KeyError, OSError):
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def text(name: str, default: str = "") -> str:
    return read(name, default, str, "text")


def switch(name: str, default: bool) -> bool:
    return read(name, default, lambda value: SWITCH[value.lower()], "on or off")


def choice(name: str, *options: str) -> str:
    """The first option is the default."""
    return read(name, options[0], lambda value: options[options.index(value.lower())], " or ".join(options))


def number(name: str, default: int, least: int = 1) -> int:
    def parse(value: str) -> int:
        if int(value) < least:
            raise ValueError
        return int(value)

    return read(name, default, parse, f"a whole number, {least} or more")


def time_zone(name: str) -> str:
    return read(name, "UTC", lambda value: ZoneInfo(value).key, "a time zone such as Europe/Paris")


def with_scheme(url: str, *schemes: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in schemes or parts.port == 0:
        raise ValueError
    return url


def site_url(name: str, default: str) -> str:
    def parse(value: str) -> str:
        parts = urlsplit(with_scheme(value, "http", "https"))
        if not parts.hostname or parts.path.strip("/") or parts.query:
            raise ValueError
        return f"{parts.scheme}://{parts.netloc.lower()}"

    return read(name, default, parse, "an address with no path, such as https://homes.example.org")


def tiles(name: str, default: str) -> str:
    """The one setting where empty differs from unset: it turns the tiles off."""

    def parse(value: str) -> str:
        if "{z}" not in value:
            raise ValueError
        return value

    return read(name, "" if name in os.environ else default, parse, "empty or like https://host/{z}/{x}/{y}.png")


def secret(name: str) -> str:
    def parse(value: str) -> str:
        if len(value) < 32:
            raise ValueError
        return value

    return read(name, "", parse, "at least 32 random characters, or unset")


def database(name: str) -> dict[str, Any]:
    def parse(value: str) -> dict[str, Any]:
        return dict(Env.db_url_config(with_scheme(value, "postgres", "postgresql")))

    return read(name, {}, parse, "like postgres://user:password@host:5432/database")


def redis_url(name: str) -> str:
    return read(name, "", lambda value: with_scheme(value, "redis", "rediss"), "like redis://host:6379/0")


def email(name: str) -> dict[str, Any]:
    def parse(value: str) -> dict[str, Any]:
        schemes = ("smtp", "smtp+tls", "smtp+ssl", "consolemail", "filemail")
        return dict(Env.email_url_config(with_scheme(value, *schemes)))

    return read(name, {}, parse, "like smtp+tls://user:password@host:587")
