import re

from django import template

from tourism.models import Place
from tourism.ontology import store
from tourism.pages.drawings import drawing_of, icon_of

register = template.Library()
register.simple_tag(drawing_of, name="place_drawing")
register.filter("class_icon", icon_of)


@register.filter
def place_class_label(place: Place) -> str:
    return store.class_of(place.categories).label


@register.filter
def hour_rules(place: Place) -> list[str]:
    return [rule for rule in map(str.strip, place.opening_hours.split(";")) if rule]


@register.filter
def host(address: str) -> str:
    return re.split("[/?#]", address.partition("//")[2])[0].removeprefix("www.") or address
