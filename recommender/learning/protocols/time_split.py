"""Train on the earlier events, then predict each later one from all that its visitor did before it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.evaluation import LIST_LENGTH, Replay, first_visits, replay
from recommender.learning.protocols.metrics import Estimate
from recommender.learning.protocols.studies import CannotEvaluate, Study
from recommender.learning.protocols.tables import Cell, Table

CUTOFFS = (1, 5, 10, 15, LIST_LENGTH)
METRICS = {"Recall": Replay.recall, "MRR": Replay.reciprocal_rank}
USUAL_METHODS = ("blend", "item-knn", "attribute-match", "popular")
MEANINGS = {
    "discover": "The next item that is new to the visitor, with the seen ones left out of the list.",
    "next": "The visitor's next event, repeats included.",
}


@dataclass
class Task:
    name: str
    events: Array
    visitors: Array
    new: Array  # whether each case's item has no training event
    replays: dict[str, Replay] = field(default_factory=dict)

    @property
    def groups(self) -> dict[str, Array]:
        every = {"all": np.ones(len(self.events), bool)}
        return every | {"warm": ~self.new, "new": self.new} if 0 < self.new.sum() < len(self.new) else every

    def score(self, method: str, metric: str, cutoff: int, group: str) -> Estimate:
        chosen = self.groups[group]
        return Estimate.of(100 * METRICS[metric](self.replays[method], cutoff)[chosen], self.visitors[chosen])

    def curves(self) -> Iterator[Table]:
        for group, chosen in self.groups.items():
            for metric in METRICS:
                yield Table(
                    f"{self.name}, {group} items: {metric} (%) of {chosen.sum():,} cases",
                    [f"{metric}@{cutoff}" for cutoff in CUTOFFS],
                    {name: [self.score(name, metric, cutoff, group) for cutoff in CUTOFFS] for name in self.replays},
                    plot="lines",
                )

    def summary(self, on_offer: int) -> Table:
        columns = {f"{metric}@{LIST_LENGTH}": (metric, "all") for metric in METRICS}
        columns |= {f"Recall, {group}": ("Recall", group) for group in self.groups if group != "all"}
        rows: dict[str, list[Cell]] = {
            name: [
                *(self.score(name, metric, LIST_LENGTH, group) for metric, group in columns.values()),
                100 * len(replayed.shown) / on_offer,
            ]
            for name, replayed in self.replays.items()
        }
        note = (
            f"{MEANINGS[self.name]} {len(self.events):,} cases of {len(set(self.visitors)):,} visitors, "
            f"{self.new.sum():,} of them for a new item, which has no training event. ± is the 95% confidence "
            "interval. Coverage is the share of the catalog that was in some list."
        )
        return Table(f"{self.name}: summary (%)", [*columns, "Coverage"], rows, note, "bars")


def tasks(study: Study) -> list[Task]:
    log, start = study.log, study.test_start
    cases = log.cases(start)
    if not start or not len(cases):
        raise CannotEvaluate(
            f"There is too little to evaluate on: {start:,} events to train on, "
            f"and {len(cases):,} later ones by a visitor with an earlier event."
        )
    asked = {"discover": first_visits(log, cases)}
    if len(asked["discover"]) < len(cases):
        asked["next"] = cases
    sampled = {name: np.array(study.some(events.tolist())) for name, events in asked.items() if len(events)}
    return [
        Task(name, events, log.visitors[events], ~np.isin(log.rows[events], log.rows[:start]))
        for name, events in sampled.items()
    ]


def run(study: Study) -> list[Table]:
    methods, asked = study.methods(*USUAL_METHODS), tasks(study)
    # Importing torch takes seconds, which are no part of the first method's training.
    from recommender.learning.devices import training_device

    lesson = study.lesson(study.log[: study.test_start])
    on_offer = study.lesson(study.log).on_offer(study.log.cases(study.test_start))
    costs: dict[str, list[Cell]] = {}
    for name, kind in methods.items():
        study.report(f"Training {name}")
        started, cpu_started = time.perf_counter(), time.process_time()
        method = kind.train(lesson)
        seconds, cpu_trained = time.perf_counter() - started, time.process_time()
        study.report(f"Testing {name}")
        for task in asked:
            task.replays[name] = replay(method, study.log, task.events, on_offer, exclude_seen=task.name == "discover")
        per_list = (time.process_time() - cpu_trained) / sum(len(task.events) for task in asked)
        costs[name] = [seconds, cpu_trained - cpu_started, 1000 * per_list]
    note = (
        f"Device: {training_device()}. {len(lesson.log):,} training events and {len(study.items):,} items. "
        "Of methods that share a model, the first one pays for training it."
    )
    return [
        *(table for task in asked for table in task.curves()),
        *(task.summary(int(on_offer.sum())) for task in asked),
        Table("Cost", ["Training (s)", "Training (CPU s)", "A list (CPU ms)"], costs, note),
    ]
