"""Where a visitor came from. Of an address only the host is kept, since its other parts may say who they are."""

import re
from urllib.parse import urlsplit

ADDRESS = re.compile(r"[\w+-]+://|/|[\w-]+\.\w")


def host_or_label(referrer: str) -> str:
    """Empty for an address that names no host."""
    if not ADDRESS.match(referrer):
        return referrer
    try:
        return (urlsplit(referrer if "://" in referrer else f"//{referrer}").hostname or "").removeprefix("www.")
    except ValueError:
        return ""
