from django import template

from recommender.experiments import Estimate

register = template.Library()


@register.filter
def rate(estimate: Estimate) -> str:
    return f"{estimate.value:.1%}"


@register.filter
def rate_interval(estimate: Estimate) -> str:
    interval = estimate.interval
    return f"{100 * max(interval[0], 0):.1f}–{min(interval[1], 1):.1%}" if interval else ""


@register.filter
def points(share: float) -> str:
    return f"{100 * share:+.1f}".replace("-", "−")


@register.filter
def percentage(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}%"
