"""Show a record's texts in the visitor's language, which may be one that the site itself is not written in."""

from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from foundation.models import Offered


def translate(request: HttpRequest, record: Offered, *fields: str) -> dict[str, str]:
    """Put translations into the record's fields, for display only, and return each field's language."""
    asked = [tag for tag, weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")) if weight]
    wanted = [language for tag in asked for language in (tag, tag.partition("-")[0])]
    languages = {}
    for name in fields:
        text, languages[name] = record.text_in(name, wanted)
        setattr(record, name, text)
    return languages
