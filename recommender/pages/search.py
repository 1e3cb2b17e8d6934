"""A catalog's search page and its map. All that a visitor has chosen is in the URL."""

from collections.abc import Iterator
from typing import Any, ClassVar

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from foundation import clusters, formats
from foundation.geography import box_around
from foundation.search import BoxField, CatalogFilter
from recommender.pages import marks
from recommender.pages.sections import SECTIONS
from recommender.pages.strips import Strip, Strips

PAGE_SIZE = 24
CARDS_IN_POPUP = 20
RADII = (0.5, 1, 2, 5, 10, 25)
# Parameters that are removed along with another.
DEPENDENTS = {"near": ["radius"]}


class MapForm(forms.Form):
    view = BoxField(required=False)
    width = forms.IntegerField(min_value=50, max_value=4000, required=False)


class Search:
    """One search. A catalog's subclass says how to word it and what its form offers."""

    filter_class: ClassVar[type[CatalogFilter]]
    # Parameters that outlast "Clear all".
    standing: ClassVar[tuple[str, ...]] = ()

    def __init__(self, parameters: QueryDict) -> None:
        self.section = SECTIONS[self.filter_class.catalog]
        self.app = self.section.model._meta.app_label
        self.parameters = QueryDict(mutable=True)
        for name in self.filter_class.base_filters:
            if values := [value for value in parameters.getlist(name) if value.strip()]:
                self.parameters.setlist(name, list(dict.fromkeys(values)))
        sort = self.parameters.get("sort", "")
        if sort in self.filter_class.sorts_needing and sort not in self.sorts():
            del self.parameters["sort"]
        self.fill_in()
        self.sort = self.parameters.get("sort") or next(iter(self.sorts()))
        self.filter = self.filter_class(self.changed(sort=self.sort))
        self.errors = self.filter.errors
        self.values = self.filter.form.cleaned_data

    def fill_in(self) -> None:
        """Add the parameters that a search has unless the visitor says otherwise."""

    def label(self, name: str, value: Any) -> str:
        """The words for one chosen value, or nothing if the form shows it plainly enough."""
        if name == "near" and (radius := self.values.get("radius")) is not None:
            return _("Within %s") % formats.distance(radius)
        if name in ("sort", "radius"):
            return ""
        return {"near": _("Around a point"), "bbox": _("Map area"), "q": f"“{value}”"}.get(name, str(value))

    def marker(self, record: Any) -> dict[str, Any]:
        """The `title`, and the `label` or `icon`, of a record that is alone on the map."""
        raise NotImplementedError

    def district(self, record: Any) -> str:
        return ""

    def reason(self, record: Any) -> str:
        return ""

    def sorts(self) -> dict[str, Any]:
        """Those on offer. The first is the default, and none of them depends on who is looking."""
        needing = self.filter_class.sorts_needing
        names = [name for name, needed in needing.items() if needed in self.parameters]
        names += [name for name in self.filter_class.sorts if name not in needing]
        return {name: self.filter_class.sorts[name][0] for name in names}

    def changed(self, **values: Any) -> QueryDict:
        parameters = self.parameters.copy()
        for name, value in values.items():
            parameters.setlist(name, value if isinstance(value, list) else [value] if value else [])
        return parameters

    def url(self, **values: Any) -> str:
        query = self.changed(**values).urlencode(safe=",")
        return reverse(f"{self.app}:search") + (f"?{query}" if query else "")

    def cleared_url(self) -> str:
        return self.url(**{name: None for name in self.parameters if name not in self.standing or name in self.errors})

    def chosen(self) -> Iterator[tuple[str, str]]:
        """Each choice in words, with the address of the search without it."""
        for name in self.parameters:
            value = self.values.get(name)
            for one in value if isinstance(value, list) else [value]:
                if one is not None and (label := self.label(name, one)):
                    rest = [other for other in value if other != one] if isinstance(value, list) else []
                    yield label, self.url(**{name: rest} | dict.fromkeys(DEPENDENTS.get(name, [])))

    def problems(self) -> list[str]:
        fields = self.filter.form.fields
        return [f"{fields[name].label}: {' '.join(causes)}" for name, causes in self.errors.items()]

    def radii(self) -> list[tuple[str, str, bool]]:
        unit = formats.KM_PER_MILE if formats.in_feet() else 1
        return self.options("radius", [round(radius * unit, 3) for radius in RADII], formats.distance)

    def options(self, name: str, values: Any, label: Any = str) -> list[tuple[str, str, bool]]:
        """The value, label and state of each choice for a parameter. One that only the URL knows is added."""
        given = self.values.get(name)
        given = given if isinstance(given, list) else [] if given is None else [given]
        return [
            (value if isinstance(value, str) else f"{value:.15g}", label(value), value in given)
            for value in dict.fromkeys([*values, *given])
        ]

    def box(self) -> Any:
        """The area that the visitor has asked for, if any."""
        if self.values.get("near") and self.values.get("radius") is not None:
            latitude, longitude = self.values["near"]
            return box_around(latitude, longitude, self.values["radius"])
        return self.values.get("bbox")

    def unordered(self, **values: Any) -> Any:
        return self.filter_class(self.changed(sort=None, **values)).qs

    def recommended(self, request: HttpRequest, shown: list[int]) -> Strip:
        strips = Strips(request)
        strips.shown[self.section.catalog].update(shown)
        lists = self.changed(sort=None).lists()
        filters = {
            name: values if isinstance(self.values[name], list) else values[-1] for name, values in lists if values
        }
        return strips.recommended(self.section.catalog, filters=filters)

    @classmethod
    def strip(cls, request: HttpRequest) -> HttpResponse:
        search, shown = cls(request.GET), marks.ids_in(request.GET.getlist("shown"))
        strip = None if search.errors else search.recommended(request, shown)
        return render(request, "components/strip.html", {"strip": strip})

    @classmethod
    def page(cls, request: HttpRequest) -> HttpResponse:
        search = cls(request.GET)
        # Sorting ids alone lets the database keep to an index.
        page = Paginator(search.filter.qs.values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
        ids = list(page)
        near = search.values.get("near")
        records = search.section.in_order(ids, **{"km": search.filter.km_from(*near)} if near else {})
        strip = strip_url = None
        if page.number == 1 and page.has_next():
            # Recommending within a new set of filters costs one more search, so it waits until the page is up.
            if set(search.parameters) <= {"sort", *cls.standing}:
                strip = search.recommended(request, ids)
            else:
                strip_url = f"{reverse(f'{search.app}:strip')}?{search.changed(shown=ids).urlencode()}"
        context = {
            "search": search,
            "page": page,
            "results": [(record, search.reason(record)) for record in records],
            "strip": strip,
            "strip_url": strip_url,
            "chosen": list(search.chosen()),
            "previous_url": page.has_previous() and search.url(page=page.number - 1),
            "next_url": page.has_next() and search.url(page=page.number + 1),
            "map_url": reverse(f"{search.app}:map"),
            "map_state": {
                "query": search.changed(sort=None, bbox=None).urlencode(),
                "box": search.box(),
                "near": search.values.get("near"),
                "radius": search.values.get("radius"),
            },
        }
        response = render(request, f"{search.app}/search.html", context)
        response["HX-Push-Url"] = search.url()
        return response

    @classmethod
    def map(cls, request: HttpRequest) -> HttpResponse:
        """Markers and dots for a `view` that is `width` pixels wide; without a view, the box to start from."""
        search, form = cls(request.GET), MapForm(request.GET)
        if not form.is_valid():
            return JsonResponse(form.errors, status=400)
        columns = cls.filter_class.latitude, cls.filter_class.longitude
        if not (view := form.cleaned_data["view"]):
            box = clusters.extent(search.unordered(), *columns) or clusters.extent(search.section.live(), *columns)
            return JsonResponse({"box": box})
        grid = clusters.Grid.over(view, form.cleaned_data["width"] or 800)
        cells = grid.cells(search.unordered(bbox=request.GET["view"]), *columns)
        groups = clusters.clustered(cells)
        samples = search.section.model.objects.defer("words", "description").in_bulk(g.cells[0].first for g in groups)
        markers, named = [], set()
        for group in groups:
            if not (record := samples.get(group.cells[0].first)):
                continue
            if (count := group.records) == 1:
                marker = search.marker(record) | {"at": [getattr(record, column) for column in columns]}
            else:
                title = ngettext("%s result", "%s results", count) % formats.number(count)
                marker = {"cluster": count, "title": title, "label": formats.number(count)}
                marker["at"] = grid.centre(group.cells[0])
                if (district := search.district(record)) not in named:
                    named.add(district)
                    marker["district"] = district
            markers.append(marker | {"box": grid.box(group.cells)})
        dots = [value for cell in cells for value in cell[:3]]
        return JsonResponse({"markers": markers, "cell": [grid.across, grid.down], "dots": dots})

    @classmethod
    def popup(cls, request: HttpRequest) -> HttpResponse:
        search = cls(request.GET)
        records = list(search.filter.qs.defer("words")[: CARDS_IN_POPUP + 1])
        more_url = len(records) > CARDS_IN_POPUP and search.url()
        return render(request, "search/popup.html", {"records": records[:CARDS_IN_POPUP], "more_url": more_url})
