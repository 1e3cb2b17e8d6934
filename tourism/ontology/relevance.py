"""Edits to the relevance grid: save, try out and undo."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from foundation import revisions
from tourism.models import PlaceClass, RelevanceEdit
from tourism.ontology import store

# A class name and a factor. A value of None leaves the cell empty.
Cells = dict[tuple[str, str], float | None]


class Change(NamedTuple):
    name: str
    factor: str
    before: float | None
    after: float | None


class CannotUndo(Exception):
    pass


def _write(cells: Cells) -> list[Change]:
    store.lock()
    rows = PlaceClass.objects.in_bulk({name for name, _factor in cells}, field_name="name")
    changes = [
        Change(name, factor, rows[name].relevance.get(factor), value)
        for (name, factor), value in cells.items()
        if name in rows and rows[name].relevance.get(factor) != value
    ]
    for change in changes:
        row = rows[change.name]
        row.relevance = {key: r for key, r in (row.relevance | {change.factor: change.after}).items() if r is not None}
    PlaceClass.objects.bulk_update(rows.values(), ["relevance"])
    revisions.reread()
    return changes


@transaction.atomic
def save(cells: Cells, user: Any) -> RelevanceEdit | None:
    changes = _write(cells)
    return RelevanceEdit.objects.create(user=user, changes=changes) if changes else None


@contextmanager
def trying(cells: Cells) -> Iterator[None]:
    """Within this block, and for this connection alone, the site is as if the cells were saved."""
    try:
        with transaction.atomic():
            _write(cells)
            yield
            transaction.set_rollback(True)
    finally:
        revisions.reread()


def changes_of(edit: RelevanceEdit) -> Sequence[Change]:
    return [Change(*change) for change in edit.changes]


@transaction.atomic
def undo(edit: RelevanceEdit, user: Any) -> RelevanceEdit:
    """Undoing is an edit of its own, and never overwrites a later one."""
    made = changes_of(edit)
    changes = _write({(change.name, change.factor): change.before for change in made})
    if changes != [change._replace(before=change.after, after=change.before) for change in made]:
        raise CannotUndo(_("These cells have changed since. Undo the later edit first."))
    return RelevanceEdit.objects.create(user=user, changes=changes)
