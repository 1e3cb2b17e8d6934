from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import Redis, RedisError

stand_in = LocMemCache("stand-in", {"OPTIONS": {"MAX_ENTRIES": 10_000}})


def broker() -> Redis:
    return Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1)


def or_stand_in(name: str) -> Callable[..., Any]:
    def method(self: RedisCache, *arguments: Any, **options: Any) -> Any:
        try:
            return getattr(RedisCache, name)(self, *arguments, **options)
        except RedisError:
            return getattr(stand_in, name)(*arguments, **options)

    return method


class ResilientCache(RedisCache):
    """While Valkey is down each process uses its own memory, so pages keep coming and limits still hold."""

    add = or_stand_in("add")
    delete = or_stand_in("delete")
    delete_many = or_stand_in("delete_many")
    get = or_stand_in("get")
    get_many = or_stand_in("get_many")
    has_key = or_stand_in("has_key")
    incr = or_stand_in("incr")
    set = or_stand_in("set")
    set_many = or_stand_in("set_many")
    touch = or_stand_in("touch")
