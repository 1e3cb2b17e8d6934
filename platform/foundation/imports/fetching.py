"""Download a feed, without letting its address reach into the site's own network."""

import ipaddress
import socket
import time
from collections.abc import Iterator
from urllib.parse import unquote, urljoin

import urllib3
from django.conf import settings

from foundation.imports.files import MEGABYTE
from foundation.imports.reports import Stopped

MAX_BYTES = 500 * MEGABYTE
MAX_SECONDS = 600
MAX_REDIRECTS = 5
TIMEOUT = urllib3.Timeout(connect=10, read=60)
NAT64 = ipaddress.ip_network("64:ff9b::/96")


def download(url: str) -> Iterator[bytes]:
    """The reply in pieces, still packed if it is gzipped: the pipeline unpacks within its own limits."""
    deadline = time.monotonic() + MAX_SECONDS
    try:
        for _ in range(MAX_REDIRECTS + 1):
            with _get(urllib3.util.parse_url(url)) as reply:
                if location := reply.get_redirect_location():
                    url = urljoin(url, location)
                    continue
                if reply.status != 200:
                    raise Stopped(f"The feed's server answered with the status {reply.status}.")
                yield from _body(reply, deadline)
                return
    except (urllib3.exceptions.HTTPError, OSError, UnicodeError) as error:
        # The error's own text may hold the address, and that a password.
        raise Stopped(f"The feed could not be fetched ({type(error).__name__}).") from None
    raise Stopped(f"The feed's address redirects more than {MAX_REDIRECTS} times.")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ipaddress.IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def _get(url: urllib3.util.Url) -> urllib3.BaseHTTPResponse:
    """Connects to the very address that was checked, since a second look-up could give another."""
    if url.scheme not in ("http", "https") or not url.host:
        raise Stopped("A feed's address must start with http:// or https://.")
    host, port = url.host.strip("[]"), url.port or (443 if url.scheme == "https" else 80)
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [str(entry[4][0]) for entry in sorted(found, key=lambda entry: entry[0] != socket.AF_INET)]
    if host not in settings.FEED_HOSTS and not all(map(is_public, addresses)):
        raise Stopped(f"{host} is a private address. If you trust it, add it to HEREABOUTS_FEED_HOSTS.")
    pool = urllib3.HTTPConnectionPool(addresses[0], port)
    if url.scheme == "https":
        pool = urllib3.HTTPSConnectionPool(addresses[0], port, server_hostname=host, assert_hostname=host)
    login = unquote(url.auth) if url.auth else None
    headers = urllib3.make_headers(accept_encoding="gzip", user_agent="Hereabouts", basic_auth=login)
    return pool.urlopen(
        "GET",
        url.request_uri,
        headers=headers | {"Host": url.netloc or host, "Connection": "close"},
        timeout=TIMEOUT,
        retries=False,
        redirect=False,
        preload_content=False,
    )


def _body(reply: urllib3.BaseHTTPResponse, deadline: float) -> Iterator[bytes]:
    size, piece = 0, bytearray()
    while (reply.length_remaining or 0) + size <= MAX_BYTES:
        if time.monotonic() > deadline:
            raise Stopped(f"The feed took more than {MAX_SECONDS} seconds to arrive.")
        block = reply.read1(MEGABYTE, decode_content=False)
        size += len(block)
        piece += block
        if not block or len(piece) >= MEGABYTE:
            yield bytes(piece)
            piece.clear()
        if not block:
            return
    raise Stopped(f"The feed is larger than {MAX_BYTES // MEGABYTE} MB.")
