"""Show real lists to the generated visitors, so that the dashboard has something to count."""

import uuid
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from django.db import connection, transaction

from recommender import lists, scenarios
from recommender.learning.queries import Context
from recommender.models import Scenario
from recommender.serving import Ask, Seen, recommend
from recommender.visitors import visitor_id

DAYS, LENGTH = 14, 8
BACKDATE = "UPDATE recommender_servedlist SET id = %s, time = %s WHERE id = %s"
ATTRIBUTE = "UPDATE recommender_event SET served_list = %s WHERE visitor = %s AND catalog = %s AND item = %s"


def start_experiment(now: datetime) -> None:
    similar = Scenario.objects.get(catalog="listings", slug="similar")
    varied = similar.challenger = scenarios.copy_of(similar)
    varied.slug, varied.variety = "similar-varied", 0.5
    varied.save()
    similar.save()
    similar.experiments.update(started_at=now - timedelta(days=DAYS))


@transaction.atomic
def serve(catalog: str, clicks: Iterable[dict[str, Any]], now: datetime) -> None:
    """A list counts as clicked if it holds the item that its visitor went on to open."""
    for name, events in groupby(clicks, lambda event: event["visitor"]):
        views, visitor = [event for event in events if event["type"] == "view"], visitor_id(name, None)
        for step, scenario in zip(range(1, len(views)), ["similar", "for-you", "similar", "for-you"], strict=False):
            time = datetime.fromisoformat(views[step - 1]["time"])
            if time < now - timedelta(days=DAYS):
                break
            history = [Seen(view["item"]) for view in views[step - 1 if scenario == "similar" else 0 : step]]
            ask = Ask(catalog, scenario, visitor, history, context=Context(time=time.timestamp()), limit=LENGTH)
            answer = recommend(ask)
            dated = uuid.UUID(int=lists.first_id_at(time).int | answer.id.int % 2**80)
            with connection.cursor() as cursor:
                cursor.execute(BACKDATE, [dated, time, answer.id])
                for result in answer.results:
                    if result.key == views[step]["item"]:
                        cursor.execute(ATTRIBUTE, [dated, visitor, catalog, result.id])
