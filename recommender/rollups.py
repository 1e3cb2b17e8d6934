"""Sum up served lists and the clicks on them by day, before they are pruned."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from foundation import jobs
from recommender import catalogs
from recommender.lists import first_id_at
from recommender.models import DailyResult, ServedList, Tally

# A day stays open this long from its start, so a click counts until the end of the day after its list.
OPEN_FOR = timedelta(days=2)

# A click counts if it is the visitor's own and on an item of the list: a link may be passed on.
JUDGED = """
CREATE TEMPORARY TABLE judged AS
WITH shown AS NOT MATERIALIZED (
    SELECT * FROM recommender_servedlist WHERE id >= %(first)s AND id < %(next)s AND items <> '{}'
), answered AS (
    SELECT shown.id, bool_or(type = 'enquiry') AS enquired
    FROM recommender_event event JOIN shown ON shown.id = served_list
    WHERE stored_at >= %(start)s AND served_list >= %(first)s AND served_list < %(next)s
        AND type <> 'dismiss' AND event.visitor = shown.visitor AND item = ANY(items)
    GROUP BY shown.id
)
SELECT scenario_id, variant, time, visitor, milliseconds, model_version IS NULL AS fallback,
    answered.id IS NOT NULL AS clicked, enquired
FROM shown LEFT JOIN answered USING (id)
"""
OUTCOMES = "count(visitor), count(*) FILTER (WHERE clicked), count(*) FILTER (WHERE enquired)"
RESULTS = f"""
INSERT INTO recommender_dailyresult (day, final, catalog, scenario_id, followed, clicked, enquired,
    lists, fallbacks, median_milliseconds, slow_milliseconds)
SELECT %(day)s, %(final)s, catalog, scenario_id, {OUTCOMES}, count(*), count(*) FILTER (WHERE fallback),
    percentile_cont(0.5) WITHIN GROUP (ORDER BY milliseconds),
    percentile_cont(0.95) WITHIN GROUP (ORDER BY milliseconds)
FROM judged JOIN recommender_scenario scenario ON scenario.id = scenario_id
GROUP BY catalog, ROLLUP (scenario_id)
"""
TALLIES = f"""
INSERT INTO recommender_tally (day, experiment_id, variant, bucket, followed, clicked, enquired)
SELECT %(day)s, experiment.id, variant, get_byte(uuid_send(visitor), 15) %% {Tally.BUCKETS} AS bucket, {OUTCOMES}
FROM judged JOIN recommender_experiment experiment USING (scenario_id)
WHERE visitor IS NOT NULL AND time >= started_at AND time < coalesce(ended_at, 'infinity')
GROUP BY experiment.id, variant, bucket
"""
SHOWN_ITEMS = """
SELECT scenario_id, array_agg(item) FROM (
    SELECT DISTINCT scenario_id, unnest(items) AS item FROM recommender_servedlist
    WHERE id >= %(first)s AND id < %(next)s
) AS shown GROUP BY scenario_id
"""


def roll_up(pruning_before: datetime | None = None) -> None:
    """Count every open day afresh. One that is about to lose lists is counted for the last time."""
    closing_before = timezone.now() - OPEN_FOR
    closing_before = max(closing_before, pruning_before or closing_before)
    with jobs.turn("roll-ups"):
        day = DailyResult.objects.filter(final=True).aggregate(last=Max("day"))["last"]
        while day := _next_day_with_lists(day):
            _count(day, final=_start(day) < closing_before)


def _start(day: date) -> datetime:
    return datetime.combine(day, time.min, timezone.get_default_timezone())


def _next_day_with_lists(after: date | None) -> date | None:
    later = (
        ServedList.objects.filter(id__gte=first_id_at(_start(after + timedelta(days=1))))
        if after
        else ServedList.objects
    )
    first = later.order_by("id").values_list("id", flat=True).first()
    if not first:
        return None
    return datetime.fromtimestamp((first.int >> 80) / 1000, UTC).astimezone(timezone.get_default_timezone()).date()


@transaction.atomic
def _count(day: date, *, final: bool) -> None:
    start, end = _start(day), _start(day + timedelta(days=1))
    values: dict[str, Any] = {"day": day, "final": final, "start": start}
    values |= {"first": first_id_at(start), "next": first_id_at(end)}
    DailyResult.objects.filter(day=day).delete()
    Tally.objects.filter(day=day).delete()
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL work_mem = '64MB'")
        for statement in (JUDGED, RESULTS, TALLIES, "DROP TABLE judged", SHOWN_ITEMS):
            cursor.execute(statement, values)
        shown = dict(cursor.fetchall())
    for name, catalog in catalogs.registered.items():
        results = list(DailyResult.objects.filter(day=day, catalog=name))
        if results and (live := set(catalog.records().live().values_list("pk", flat=True))):  # type: ignore[attr-defined]
            seen = {each.scenario_id: live.intersection(shown.get(each.scenario_id, ())) for each in results}
            seen[None] = set().union(*seen.values())
            for result in results:
                result.coverage = len(seen[result.scenario_id]) / len(live)
            DailyResult.objects.bulk_update(results, ["coverage"])
