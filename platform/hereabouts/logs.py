"""Log lines as text or JSON, with visitors' addresses, keys and passwords taken out."""

import ipaddress
import json
import logging
import re
from datetime import UTC, datetime

SECRET = re.compile(r"\bhk_[\w-]{20,}|(?<=Bearer )[\w.~+/=-]{8,}|(?<=://)[^/\s:@]*:[^/\s@]+(?=@)")
IPV4 = r"\d{1,3}(?:\.\d{1,3}){3}"
IPV6 = r"[0-9a-f]{0,4}(?:::?[0-9a-f]{1,4}){1,7}(?:::)?|[0-9a-f]{1,4}::"
MAYBE_ADDRESS = re.compile(rf"(?<![\w.])(?:{IPV4}|{IPV6})(?!\w|\.\d)", re.IGNORECASE)


def hide_address(match: re.Match[str]) -> str:
    try:
        address = ipaddress.ip_address(match[0])
    except ValueError:
        return match[0]
    return match[0] if address.is_loopback or address.is_unspecified else "[address]"


def scrub(text: str) -> str:
    return MAYBE_ADDRESS.sub(hide_address, SECRET.sub("[secret]", text))


class Formatter(logging.Formatter):
    def __init__(self, layout: str) -> None:
        super().__init__()
        self.as_json = layout == "json"

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = record.getMessage()
        entry = {"time": time, "level": record.levelname, "logger": record.name, "process": record.process}
        request = getattr(record, "request", None)
        if request and (match := getattr(request, "resolver_match", None)):
            # A path can hold the token of a personal link, so its pattern stands in for it.
            message = message.replace(request.path, f"/{match.route}")
            entry |= {"view": match.view_name, "method": request.method}
        entry["message"] = scrub(message)
        if record.exc_info:
            entry["exception"] = scrub(self.formatException(record.exc_info))
        if self.as_json:
            return json.dumps(entry, ensure_ascii=False)
        return f"{time} {record.levelname} {record.name}: {entry['message']}\n{entry.get('exception', '')}".rstrip()
