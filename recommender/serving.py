"""The one path by which pages and the API get a list."""

import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from foundation import revisions
from foundation.sql import prepared
from recommender import catalogs, events, lists
from recommender.engines import Engine, engine_for
from recommender.learning.lists import NO_RULES, make_list
from recommender.learning.method import Reason
from recommender.learning.queries import CONTEXT_LABELS, HISTORY_LIMIT, STRENGTHS, Context, History, Pool, Query
from recommender.learning.rules import Rules
from recommender.models import Scenario

REASONS = {
    Reason.ON_OFFER: gettext_noop("Worth a look"),
    Reason.SIMILAR: gettext_noop("Similar to what you viewed"),
    Reason.VIEWED_TOGETHER: gettext_noop("Often viewed with what you viewed"),
    Reason.SEEN_BEFORE: gettext_noop("You have seen this before"),
    Reason.NEAR_VIEWED: gettext_noop("Close to one you viewed"),
    Reason.NEAR_YOU: gettext_noop("Near you"),
    Reason.NEW: gettext_noop("Newly listed"),
    Reason.POPULAR: gettext_noop("Popular lately"),
    Reason.FOLLOWS_HISTORY: gettext_noop("Based on what you viewed"),
    Reason.PROMOTED: gettext_noop("Promoted"),
}
# The list is logged and its cards are read in one trip. Unlike a click, a list is not worth a wait for the disk.
LOG_AND_READ = """
WITH logged AS (
    INSERT INTO recommender_servedlist
        (id, visitor, partner_id, scenario_id, variant, model_version, items, previous, milliseconds)
    SELECT %(id)s, %(visitor)s, %(partner)s, %(scenario)s, %(variant)s, %(version)s, %(items)s::bigint[],
        %(previous)s, %(milliseconds)s
    WHERE %(shown)s AND (%(in_transaction)s OR set_config('synchronous_commit', 'off', true) = 'off')
)
SELECT id, photos[1], {columns} FROM {table} WHERE id = ANY(%(items)s::bigint[]) AND status = 'live'
"""


@dataclass(slots=True)
class Seen:
    key: str
    time: float | None = None  # now if None
    type: str = "view"
    served_list: uuid.UUID | None = None
    fingerprint: uuid.UUID | None = None


@dataclass(slots=True)
class Ask:
    catalog: str
    scenario: str = catalogs.DEFAULT_SCENARIO
    visitor: uuid.UUID | None = None
    history: Sequence[Seen] | None = None  # used in place of the visitor's own, and not stored
    events: Sequence[Seen] = ()  # stored for the visitor first
    context: Context = field(default_factory=Context)
    filters: dict[str, Any] = field(default_factory=dict)
    wishes: dict[str, Any] = field(default_factory=dict)
    exclude: Collection[int] = ()
    exclude_seen: bool = True
    limit: int = 20
    partner: int | None = None
    after: uuid.UUID | None = None  # a list, of which this is the next page
    preview: bool = False  # for the operator's eyes: results carry their signals, and nothing is logged or aged


@dataclass(slots=True)
class Result:
    id: int
    key: str
    score: float
    reason: str
    promoted: bool
    card: dict[str, Any]
    signals: dict[str, float] | None = None


@dataclass(slots=True)
class Answer:
    id: uuid.UUID
    title: str
    model: str
    fallback: bool
    ignored: list[str]
    results: list[Result]


def recommend(ask: Ask) -> Answer:
    """Raises `ValidationError`, by field, for an unknown scenario, filter or earlier page."""
    started, catalog = time.perf_counter(), catalogs.registered[ask.catalog]
    placement = _scenario(ask.catalog, ask.scenario)
    variant = placement.variant_for(ask.visitor)
    scenario = (
        _scenario(ask.catalog, placement.challenger.slug) if variant == "b" and placement.challenger else placement
    )
    exclude = {*ask.exclude, *_earlier_pages(ask)}
    with engine_for(catalog) as engine:
        _pool(engine, scenario, ask)  # a bad filter must fail before any event is stored
        new, ignored = _new_events(engine, ask)
    stored = events.history(ask.catalog, ask.visitor, new) if ask.visitor and (new or ask.history is None) else []
    wishes = catalog.wishes(ask.visitor, ask.context, scenario.options | ask.wishes | {"method": scenario.method})
    if ask.preview:
        wishes = wishes | {"explain": True}

    with engine_for(catalog) as engine:
        items, method, pool = engine.items, engine.method(scenario.method), _pool(engine, scenario, ask)
        if (suitable := engine.advisor.restrict(ask.context, wishes)) is not None:
            pool = Pool(pool.mask & suitable)
        history = _history(engine, ask, stored, ignored)
        query = Query(history, ask.context, pool, ask.exclude_seen, items.rows_of(exclude), wishes)
        ranking = make_list(method, query, ask.limit, _rules(engine, scenario))
        phrases = engine.advisor.reasons(query, ranking.rows)
        ids, keys = items.ids[ranking.rows].tolist(), [items.keys[row] for row in ranking.rows.tolist()]
        version = engine.version if method.learned and method.needs_training else None

    list_id = lists.new_id()
    rows = prepared(
        _log_and_read(ask.catalog),
        {
            "id": list_id,
            "visitor": ask.visitor,
            "partner": ask.partner,
            "scenario": placement.pk,
            "variant": variant,
            "version": version.pk if version else None,
            "items": f"{{{','.join(map(str, ids))}}}",
            "previous": ask.after,
            "milliseconds": 1000 * (time.perf_counter() - started),
            "shown": not ask.preview,
            "in_transaction": connection.in_atomic_block,
        },
    )
    cards, reasons = {row[0]: row[1:] for row in rows}, _reasons(translation.get_language())
    results = []
    scores, codes = ranking.scores.astype(float).round(4).tolist(), ranking.reasons.tolist()
    for position, id in enumerate(ids):
        if id in cards:
            promoted = codes[position] == Reason.PROMOTED
            reason = (not promoted and phrases[position]) or reasons[codes[position]]
            signals = ranking.signals and {name: float(line[position]) for name, line in ranking.signals.items()}
            card = catalog.card(keys[position], cards[id])
            results.append(Result(id, keys[position], scores[position], reason, promoted, card, signals))
    if not ask.preview:
        catalog.served(ask.visitor, ids, ask.context, wishes)
    model = f"{method.name}-{version.pk}" if version else method.name
    return Answer(list_id, placement.title, model, version is None, list(dict.fromkeys(ignored)), results)


@revisions.cached
def _scenarios(catalog: str) -> dict[str, Scenario]:
    found = Scenario.objects.filter(catalog=catalog).select_related("challenger")
    return {scenario.slug: scenario for scenario in found}


def _scenario(catalog: str, slug: str) -> Scenario:
    scenarios = _scenarios(catalog)
    if slug not in scenarios:
        raise ValidationError({"scenario": f"Choose one of: {', '.join(scenarios)}."})
    return scenarios[slug]


def _earlier_pages(ask: Ask) -> set[int]:
    try:
        return lists.shown_up_to(ask.after, ask.catalog, ask.partner) if ask.after else set()
    except LookupError as cause:
        raise ValidationError({"after": str(cause)}) from None


def _pool(engine: Engine, scenario: Scenario, ask: Ask) -> Pool:
    try:
        return engine.pool(scenario.filters, ask.filters)
    except ValidationError as error:
        raise ValidationError({f"filters.{name}": causes for name, causes in error.message_dict.items()}) from None


def _new_events(engine: Engine, ask: Ask) -> tuple[list[events.NewEvent], list[str]]:
    """The events to store, and the keys that name no item."""
    items, new, ignored = engine.items, [], []
    labels = {name: value for name in CONTEXT_LABELS if (value := getattr(ask.context, name))} or None
    for seen in ask.events:
        if (row := items.row_of_key.get(seen.key)) is None:
            ignored.append(seen.key)
        elif ask.visitor:
            details = seen.type, seen.time, labels, seen.served_list, seen.fingerprint, ask.partner
            new.append(events.NewEvent(ask.catalog, ask.visitor, int(items.ids[row]), *details))
    return new, ignored


def _history(engine: Engine, ask: Ask, stored: list[tuple[int, float, str]], ignored: list[str]) -> History:
    if ask.history is None:
        rows = engine.items.row_of_id
        known = [(rows[id], time, STRENGTHS[type]) for id, time, type in stored if id in rows]
    else:
        keys, now = engine.items.row_of_key, ask.context.time
        known = [(keys[e.key], e.time or now, STRENGTHS[e.type]) for e in ask.history[-HISTORY_LIMIT:] if e.key in keys]
        ignored += [seen.key for seen in ask.history if seen.key not in keys]
    return History.of(*np.array(known, float).reshape(-1, 3).T)


def _rules(engine: Engine, scenario: Scenario) -> Rules:
    if not (scenario.boost_list or scenario.pin_list or scenario.variety):
        return NO_RULES
    rows = engine.items.row_of_key
    return Rules(
        [(engine.pool(boost.filters).mask, boost.factor) for boost in scenario.boost_list],
        scenario.variety,
        [(pin.position - 1, rows[pin.key]) for pin in scenario.pin_list if pin.key in rows],
    )


@cache
def _log_and_read(name: str) -> str:
    catalog = catalogs.registered[name]
    return LOG_AND_READ.format(columns=", ".join(catalog.card_columns.values()), table=catalog.model._meta.db_table)


@cache
def _reasons(language: str | None) -> dict[int, str]:
    return {reason: gettext(phrase) for reason, phrase in REASONS.items()}
