"""RECESO exactly as published (doi:10.5220/0010552803580372), as a method that any scenario can select."""

import numpy as np

from recommender.learning.arrays import State, best
from recommender.learning.method import Lesson, Method, Ranking, Reason
from recommender.learning.queries import Query
from tourism.receso import formulas
from tourism.receso.advisor import PlaceAdvisor


class Receso(Method):
    name, label = "receso", "RECESO"
    needs_training = False
    advisor: PlaceAdvisor

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        return {}

    def rank(self, query: Query, count: int) -> Ranking:
        outlook, atlas = self.advisor.advice(query), self.advisor.atlas
        wishes = outlook.wishes
        weights = formulas.PRESETS[wishes.preset]._replace(**wishes.weights)
        rows = query.allowed_rows()
        if outlook.position is not None:
            rows = rows[atlas.within(wishes.reach, outlook.position)[rows]]
        merit = weights.preference * outlook.preference + weights.activation * outlook.activation
        zones, classes = outlook.best_classes(atlas.sorts[rows], merit)
        terms = {
            "preference": outlook.preference[classes],
            "activation": outlook.activation[zones, classes],
            "aging": outlook.aging(rows),
            "share_of_reach": outlook.km(rows) / wishes.reach,
        }
        scores = formulas.score(weights, **terms)
        # The guide's rules choose among the families, so they need more than the top of one.
        top = best(scores, count)
        if wishes.now:
            top = np.union1d(top, rows.searchsorted(outlook.now.candidates(rows, scores)))
        reason = Reason.ON_OFFER if outlook.position is None else Reason.NEAR_YOU
        explained = {name: values[top] for name, values in terms.items()} if "explain" in query.wishes else None
        return Ranking(rows[top], scores[top], np.full(len(top), reason), explained)
