"""Numbers as people write them: 1,234.5 and 1.234,5 and € 1 234 and 85 m²."""

import re
from typing import NamedTuple

from foundation.imports.reports import Ambiguous, quoted

PLAIN = re.compile(r"-?[0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?")
WRITTEN = re.compile(
    r"(?P<minus>[-−])?(?P<before>[^\d.,+−-]{0,5})(?P<sign>[-−+])?"
    r"(?P<digits>[.,]?[0-9]+(?:[.,'’\s][0-9]+)*)(?P<exponent>[eE][-+]?[0-9]{1,3})?(?:[.,]-+)?(?P<after>\D[^\n]{0,20})?"
)
ACCOUNTANTS_MINUS = re.compile(r"\((.+)\)|(.*\d)-")
FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
# The second form of each is India's: 12,34,567.
GROUPED = r"(?:[1-9]\d{{0,2}}(?:[{0}'’\s]\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}}|\d*)(?:{1}\d+)?"
SPELLINGS = {".": re.compile(GROUPED.format(",", r"\.")), ",": re.compile(GROUPED.format(r"\.", ","))}
NOT_DIGITS = {".": re.compile(r"[^\d.]"), ",": re.compile(r"[^\d,]")}
SIGNS = {"€": "EUR", "£": "GBP", "₫": "VND", "₹": "INR", "₩": "KRW", "₺": "TRY", "₪": "ILS", "฿": "THB", "zł": "PLN"}
SIGNS |= {"kč": "CZK", "us$": "USD", "r$": "BRL", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD"}
SIGNS |= {"euro": "EUR", "euros": "EUR", "$": "", "¥": "", "kr": ""}  # several currencies share the last three


class Amount(NamedTuple):
    number: float
    affix: str


def readings(text: str) -> tuple[dict[str, float], str]:
    """What the text means under each decimal mark that fits it, and the sign or unit around the digits."""
    if len(text) > 60:
        return {}, ""
    if accounted := ACCOUNTANTS_MINUS.fullmatch(text):
        text = f"-{accounted[1] or accounted[2]}"
    if not (match := WRITTEN.fullmatch(text if text.isascii() else text.translate(FULL_WIDTH))):
        return {}, ""
    digits, sign = match["digits"], -1 if match["minus"] or match["sign"] in ("-", "−") else 1
    values = {
        mark: sign * float(NOT_DIGITS[mark].sub("", digits).replace(",", ".") + (match["exponent"] or ""))
        for mark, spelling in SPELLINGS.items()
        if spelling.fullmatch(digits)
    }
    affix = f"{match['before'].strip()} {(match['after'] or '').strip()}".strip().lower()
    if affix in SIGNS and len(set(values.values())) == 2:  # these currencies have no thousandths
        mark = max(values, key=lambda mark: abs(values[mark]))
        values = {mark: values[mark]}
    return values, affix


def decimal_mark(text: str) -> str:
    """The decimal mark that this value proves, if it proves one."""
    values, _ = readings(text)
    return next(iter(values)) if len(values) == 1 else ""


def read_amount(text: str, decimal: str = "") -> Amount:
    """`decimal` settles 1.234 and 1,234; any other spelling speaks for itself."""
    if PLAIN.fullmatch(text):
        return Amount(float(text), "")
    values, affix = readings(text)
    if not values:
        raise ValueError(f"{quoted(text)} is not a number")
    if len(set(values.values())) == 1:
        return Amount(next(iter(values.values())), affix)
    if not decimal:
        low, high = sorted(values.values(), key=abs)
        raise Ambiguous(
            f"{quoted(text)} may be {high:.0f} or about {low:.1f}. "
            "Say which mark starts the decimals: --decimal point or --decimal comma"
        )
    return Amount(values[decimal], affix)
