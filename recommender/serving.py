"""The one path by which pages and the API get a list."""

import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np
import orjson
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from foundation import revisions
from recommender import catalogs, events, lists
from recommender.engines import Engine, engine_for
from recommender.learning.lists import NO_RULES, make_list
from recommender.learning.method import Ranking, Reason
from recommender.learning.queries import HISTORY_LIMIT, STRENGTHS, Context, History, Pool, Query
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
PROMOTED = Reason.PROMOTED.value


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
    preview: bool = False  # not for a visitor's eyes, so nothing is logged or aged
    explain: bool = False  # results carry their signals


@dataclass(slots=True)
class Result:
    id: int
    key: str
    score: float
    reason: str
    promoted: bool
    card_json: bytes
    signals: dict[str, float] | None = None

    @property
    def card(self) -> dict[str, Any]:
        return orjson.loads(self.card_json)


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
    stored = events.history(ask.catalog, ask.visitor) if ask.visitor else []
    wishes = catalog.wishes(ask.visitor, ask.context, scenario.options | ask.wishes | {"method": scenario.method})
    if ask.explain:
        wishes = wishes | {"explain": True}

    with engine_for(catalog) as engine:
        items, method, pool = engine.items, engine.method(scenario.method), _pool(engine, scenario, ask)
        if (suitable := engine.advisor.restrict(ask.context, wishes)) is not None:
            pool = Pool(pool.mask & suitable)
        new, ignored = _new_events(engine, ask)
        history = _history(engine, ask, stored, new, ignored)
        query = Query(history, ask.context, pool, ask.exclude_seen, items.rows_of(exclude), wishes)
        results = _results(engine, query, make_list(method, query, ask.limit, _rules(engine, scenario)))
        version = engine.version if method.learned and method.needs_training else None

    list_id, ids = lists.new_id(), [result.id for result in results]
    if not ask.preview:
        took = 1000 * (time.perf_counter() - started)
        about = ask.visitor, ask.partner, placement.pk, variant, version.pk if version else None
        lists.log(lists.Entry(list_id, *about, ids, ask.after, took), new)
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
    items, labels, new, ignored = engine.items, ask.context.labels(), [], []
    for seen in ask.events:
        if (row := items.row_of_key.get(seen.key)) is None:
            ignored.append(seen.key)
        elif ask.visitor:
            details = seen.type, seen.time, labels, seen.served_list, seen.fingerprint, ask.partner
            new.append(events.NewEvent(ask.catalog, ask.visitor, int(items.ids[row]), *details))
    return new, ignored


def _history(
    engine: Engine, ask: Ask, stored: list[tuple[int, float, str]], new: list[events.NewEvent], ignored: list[str]
) -> History:
    if new:
        now = time.time()
        stored = stored + [(event.item, min(event.time or now, now), event.type) for event in new]
        stored = sorted(stored, key=itemgetter(1))[-HISTORY_LIMIT:]
    rows = engine.items.row_of_id
    own = History.of(*zip(*[(rows[id], at, STRENGTHS[type]) for id, at, type in stored if id in rows], strict=True))
    if ask.history is None:
        return own
    keys, now = engine.items.row_of_key, ask.context.time
    known = [(keys[e.key], e.time or now, STRENGTHS[e.type]) for e in ask.history[-HISTORY_LIMIT:] if e.key in keys]
    ignored += [seen.key for seen in ask.history if seen.key not in keys]
    given = History.of(*zip(*known, strict=True))
    # What the visitor has dismissed stays out of a list of similar items too.
    given.dismissed = np.concatenate([own.dismissed, given.dismissed])
    return given


def _rules(engine: Engine, scenario: Scenario) -> Rules:
    if not (scenario.boost_list or scenario.pin_list or scenario.variety):
        return NO_RULES
    rows = engine.items.row_of_key
    return Rules(
        [(engine.pool(boost.filters).mask, boost.factor) for boost in scenario.boost_list],
        scenario.variety,
        [(pin.position - 1, rows[pin.key]) for pin in scenario.pin_list if pin.key in rows],
    )


def _results(engine: Engine, query: Query, ranking: Ranking) -> list[Result]:
    ids, keys = engine.items.ids[ranking.rows].tolist(), engine.items.keys
    usual, signals = _reasons(translation.get_language()), ranking.signals
    columns = zip(
        ids,
        ranking.rows.tolist(),
        ranking.scores.astype(float).round(4).tolist(),
        ranking.reasons.tolist(),
        engine.advisor.reasons(query, ranking.rows),
        engine.cards.of(ranking.rows),
        strict=True,
    )
    return [
        Result(
            id,
            keys[row],
            score,
            phrase if phrase and code != PROMOTED else usual[code],
            code == PROMOTED,
            card,
            {name: float(line[position]) for name, line in signals.items()} if signals else None,
        )
        for position, (id, row, score, code, phrase, card) in enumerate(columns)
        if card
    ]


@cache
def _reasons(language: str | None) -> dict[int, str]:
    return {reason: gettext(phrase) for reason, phrase in REASONS.items()}
