"""A catalog's daily results, as the dashboard shows them."""

import json
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from statistics import fmean
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from recommender.models import DailyResult

# Told apart with any colour vision.
COLOURS = ["var(--brand)", "#d9822b", "#3b7dd8", "#b5569a", "#8d918b", "#1e2422"]
Measure = Callable[[DailyResult], float | None]


def percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def totals(days: Sequence[DailyResult]) -> dict[str, Any]:
    """Percentiles do not add up, so times are the latest day's."""
    counts = ("lists", "followed", "clicked", "enquired", "fallbacks")
    sums = {name: sum(getattr(day, name) for day in days) for name in counts}
    coverages = [day.coverage for day in days if day.coverage is not None]
    return sums | {
        "click_through": percent(sums["clicked"], sums["followed"]),
        "fallback_share": percent(sums["fallbacks"], sums["lists"]),
        "coverage": percent(fmean(coverages), 1) if coverages else None,
        "latest": days[-1],
    }


def summary(catalog: str, length: int) -> dict[str, Any] | None:
    today = timezone.localdate()
    rows = DailyResult.objects.filter(catalog=catalog, day__gt=today - timedelta(days=length))
    groups: dict[Any, list[DailyResult]] = {}
    for row in rows.select_related("scenario").order_by("day"):
        groups.setdefault(row.scenario, []).append(row)
    if not (whole := groups.pop(None, None)):
        return None
    busiest = sorted(groups.items(), key=lambda group: -sum(day.lists for day in group[1]))
    days = [whole[0].day + timedelta(days=n) for n in range((today - whole[0].day).days + 1)]

    def by_scenario(measure: Measure) -> list[tuple[str, list[DailyResult], Measure]]:
        return [(scenario.slug, results, measure) for scenario, results in busiest[: len(COLOURS)]]

    latency: list[tuple[str, list[DailyResult], Measure]] = [
        (_("Median"), whole, lambda day: round(day.median_milliseconds, 1)),
        (_("95th percentile"), whole, lambda day: round(day.slow_milliseconds, 1)),
    ]
    return {
        "totals": totals(whole),
        "scenarios": [(scenario, totals(results)) for scenario, results in busiest],
        "charts": [
            chart(_("Click-through, %"), days, by_scenario(lambda day: percent(day.clicked, day.followed))),
            chart(_("Enquiries"), days, by_scenario(lambda day: day.enquired), bars=True),
            chart(_("Lists served"), days, by_scenario(lambda day: day.lists), bars=True),
            chart(_("Coverage, %"), days, by_scenario(lambda day: day.coverage and percent(day.coverage, 1))),
            chart(_("Fallback share, %"), days, by_scenario(lambda day: percent(day.fallbacks, day.lists))),
            chart(_("Latency, ms"), days, latency),
        ],
    }


def chart(
    title: str, days: list[date], lines: list[tuple[str, list[DailyResult], Measure]], *, bars: bool = False
) -> dict[str, Any]:
    """For Chart.js, which the admin's theme brings."""
    datasets = []
    for (label, results, measure), colour in zip(lines, COLOURS, strict=False):
        values = {result.day: measure(result) for result in results}
        datasets.append(
            {"label": label, "data": list(map(values.get, days)), "borderColor": colour, "backgroundColor": colour}
        )
    options = {
        "animation": False,
        "maintainAspectRatio": False,
        "maxBarThickness": 28,
        "interaction": {"mode": "index", "intersect": False},
        "elements": {"line": {"borderWidth": 2}, "point": {"radius": 2}},
        "plugins": {"legend": {"align": "start", "labels": {"boxWidth": 8, "boxHeight": 8}}},
        "scales": {
            "x": {"stacked": bars, "grid": {"display": False}, "ticks": {"maxTicksLimit": 6, "maxRotation": 0}},
            "y": {
                "stacked": bars,
                "beginAtZero": True,
                "ticks": {"maxTicksLimit": 5} | ({"precision": 0} if bars else {}),
            },
        },
    }
    data = {"labels": [date_format(day, "j M") for day in days], "datasets": datasets}
    return {"title": title, "type": "bar" if bars else "line", "data": json.dumps(data), "options": json.dumps(options)}
