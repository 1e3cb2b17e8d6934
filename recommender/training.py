"""A training run of one catalog: read, train, gate, refit on everything, publish."""

import dataclasses
from datetime import timedelta

import numpy as np
from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from foundation import revisions
from foundation.jobs import Declined
from foundation.models import Change
from recommender import catalogs, reading, versions
from recommender.engines import Engine
from recommender.learning import gate
from recommender.learning.arrays import Array
from recommender.learning.blend import Blend
from recommender.learning.evaluation import Replay, replay
from recommender.learning.method import Lesson, Method
from recommender.models import Event, Scenario, TrainingRun

RETRAIN_AFTER = timedelta(hours=23)
RETRAIN_GROWTH = 0.2


def train_catalog(run: TrainingRun) -> str:
    catalog = catalogs.registered[run.subject]
    run.report(0, "Reading the catalog and its events")
    # Read first: whatever changes from here on is replayed onto the model by those who load it.
    revision = revisions.current(catalog.name)
    items = reading.read_items(catalog)
    if not len(items):
        raise Declined(f"There are no {catalog.name} to train on.")
    log, event_ids = reading.read_log(catalog, items)
    views = reading.read_views(catalog, items)
    lesson = Lesson(items, log, catalog.advisor(items), views, options=settings.TRAINING_OPTIONS)
    run.metrics = {"items": len(items), "events": len(log)}

    def stage(start: float, end: float, **changes: object) -> Lesson:
        def report(share: float, doing: str) -> None:
            run.report(start + share * (end - start), doing)

        return dataclasses.replace(lesson, report=report, **changes)  # type: ignore[arg-type]

    if len(cases := gate.holdout(log)):
        blend = Blend.rehearse(stage(0.05, 0.6, log=log[: cases[0]]))
        run.report(0.6, "Testing on the newest events")
        _judge(run, blend, lesson, cases, event_ids)
        blend = blend.refit(stage(0.13, 0.8))
    else:
        blend = Blend.train(stage(0.05, 0.8))
    trained: dict[str, Method] = {blend.name: blend}
    for name in methods_in_use(catalog) - {blend.name}:
        trained[name] = catalog.method(name).train(stage(0.8, 0.9))

    run.report(0.9, "Storing the model and its vectors")
    live = np.flatnonzero(items.live)
    version = versions.publish(
        run,
        revision,
        {"items": versions.pack(items.state())} | {name: versions.pack(each.state) for name, each in trained.items()},
        {
            f"{name}.{space_name}": (live, space.vectors[live])
            for name, method in trained.items()
            for space_name, space in method.spaces.items()
        },
        {
            "methods": list(trained),
            "items": len(items),
            "events": len(log),
            "last_event": int(event_ids.max(initial=0)),
        },
    )
    if not blend.learned:
        return f"Model {version} is live. With only {len(log):,} events, it goes by content, distance and popularity."
    return f"Model {version} is live, trained on {len(log):,} events and {len(items):,} {catalog.name}."


def methods_in_use(catalog: catalogs.Catalog) -> set[str]:
    """The methods that scenarios select and that need training."""
    names = set(Scenario.objects.filter(catalog=catalog.name).values_list("method", flat=True))
    return {name for name in names if name in catalog.method_paths and catalog.method(name).needs_training}


def _judge(run: TrainingRun, blend: Blend, lesson: Lesson, cases: Array, event_ids: Array) -> None:
    log, on_offer = lesson.log, lesson.on_offer(cases)
    new = replay(blend, log, cases, on_offer, exclude_seen=False)
    untrained = Blend.untrained(lesson.items, lesson.advisor, log[: cases[0]])
    matches = {
        "the no-model list": gate.Match.between(new, replay(untrained, log, cases, on_offer, exclude_seen=False))
    }
    if version := versions.live(run.subject):
        # The live model has learned from the events of its own day, and would win on those by memory.
        unseen = event_ids[cases] > version.details["last_event"]
        if unseen.sum() >= gate.MIN_CASES:
            engine = Engine(catalogs.registered[run.subject], version)
            engine.catch_up()
            rows = engine.items.locate(lesson.items.ids)
            # An item deleted since the log was read is unknown to the live model, and so are its events.
            known = rows[log.rows] >= 0
            theirs, unseen = dataclasses.replace(log, rows=rows[log.rows])[known], unseen & known[cases]
            offered = np.isin(engine.items.ids, lesson.items.ids[on_offer])
            live = replay(
                engine.method(Blend.name), theirs, known.cumsum()[cases[unseen]] - 1, offered, exclude_seen=False
            )
            matches["the live model"] = gate.Match.between(Replay(new.ranks[unseen], new.shown), live)
    run.metrics |= {
        "recall@20": round(100 * float(new.recall().mean()), 2),
        "mrr@20": round(100 * float(new.reciprocal_rank().mean()), 2),
        "against": {rival: dataclasses.asdict(match) for rival, match in matches.items()},
    }
    for rival, match in matches.items():
        if match.lost:
            raise Declined(
                f"The new model lost to {rival} on the newest {match.cases:,} events "
                f"(MRR@20 {match.new} against {match.rival}), so nothing was changed."
            )


def is_due(name: str) -> bool:
    """Daily, and sooner for a first model, a new method, or a log or catalog that has changed by a fifth."""
    catalog, version = catalogs.registered[name], versions.live(name)
    if not version:
        return catalog.records().exists()
    newer = Event.objects.filter(catalog=name, id__gt=version.details["last_event"])
    last_try = TrainingRun.objects.filter(subject=name).aggregate(at=Max("created_at"))["at"] or version.created_at
    if timezone.now() - last_try > RETRAIN_AFTER:
        return True
    enough = max(100, int(RETRAIN_GROWTH * version.details["events"]))
    changes = Change.objects.filter(catalog=name, revision__gt=version.revision)
    grown = newer[enough:].exists() or changes.count() > RETRAIN_GROWTH * version.details["items"]
    return (grown and last_try <= version.created_at) or not methods_in_use(catalog) <= set(version.details["methods"])
