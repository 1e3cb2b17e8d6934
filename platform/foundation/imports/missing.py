"""The records that a complete file lacks."""

from foundation.imports.reports import Held, Report
from foundation.imports.targets import Target

SHRINK_SHARE, SHRINK_COUNT = 0.3, 5
"""A complete file is held if it would archive over this share of its live records, and over this many or all."""


def find(target: Target, source: str, keys: set[str], report: Report, allow_shrink: bool) -> list[int]:
    """The source's records that are not among `keys`, but for those whose removal would undo the operator's edit."""
    records = target.model._default_manager.filter(source=source)
    if target.archives:
        records = records.filter(status="live").exclude(edited_fields__contains=["status"])
    else:
        records = records.filter(edited_fields=[])
    stored = list(records.values_list("pk", "key"))
    gone = [pk for pk, key in stored if key not in keys]
    report.counts["archived" if target.archives else "deleted"] = len(gone)
    lacks = f"The file lacks {len(gone):,} of the {len(stored):,}"
    if target.archives:
        report.shrinks = len(gone) > SHRINK_SHARE * len(stored) and (
            len(gone) > SHRINK_COUNT or len(gone) == len(stored)
        )
        warning = f"{lacks} live {target.name} from this source."
    else:
        # However few: a file of the last twelve months would otherwise wear the history away, a day at a time.
        report.shrinks = bool(gone)
        warning = f"{lacks} {target.name} from this source. They are not archived, but deleted for good."
    if report.shrinks:
        if not allow_shrink:
            raise Held(f"{warning} If they are really gone, confirm it (--allow-shrink).")
        report.notes.append(warning)
    return gone


def remove(target: Target, gone: list[int]) -> None:
    records = target.model._default_manager.filter(pk__in=gone)
    if target.archives:
        records.update(status="archived")
    else:
        records.only("pk").delete()
