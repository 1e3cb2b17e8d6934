"""What the operator can say about a file."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

ATTRIBUTE, IGNORE = "attribute", "ignore"
DECIMAL_MARKS = {"point": ".", "comma": ","}
DAY_ORDERS = ["dmy", "mdy"]


@dataclass(frozen=True)
class Options:
    columns: dict[str, str] = field(default_factory=dict)
    """By header: a column's name, ATTRIBUTE or IGNORE."""
    units: dict[str, str] = field(default_factory=dict)
    """By column: a unit's name, or a factor."""
    defaults: dict[str, str] = field(default_factory=dict)
    """By column: the value for rows that have none."""
    decimal: str = ""
    dates: str = ""
    encoding: str = ""

    def over(self, saved: dict[str, Any]) -> Self:
        """These options, with saved ones filling the gaps."""
        merged = {
            name: saved[name] | value if isinstance(value, dict) else value or saved[name]
            for name, value in asdict(self).items()
            if name in saved
        }
        return replace(self, **merged)
