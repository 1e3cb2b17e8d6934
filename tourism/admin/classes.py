"""The ontology as a tree, and the categories that are mapped to its classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, TabularInline

from tourism.context import weather
from tourism.models import PlaceClass, Term
from tourism.ontology import store
from tourism.ontology.graph import ROOT, Cycle, Node, top_down
from tourism.ontology.matching import normal_form

UNMAPPED_SHOWN = 100


@dataclass
class Branch:
    node: Node
    pk: int | None
    places: int
    children: list["Branch"]


def tree() -> Iterator[Branch]:
    """A class with several parents is under each, and its own children are under the first."""
    ontology, counts, opened = store.current(), store.place_counts(), set()
    ids = dict(PlaceClass.objects.values_list("name", "id"))

    def branch(node: Node) -> Branch:
        children = [] if node.name in opened else ontology.children(node.name)
        opened.add(node.name)
        return Branch(node, ids.get(node.name), counts[node.name], [branch(child) for child in children])

    return (branch(node) for node in ontology.nodes.values() if not node.parents)


class ClassForm(forms.ModelForm):
    def clean_parents(self) -> Any:
        parents, name = self.cleaned_data["parents"], self.instance.name
        if not parents and name != ROOT:
            raise ValidationError(_("Choose at least one parent."))
        store.lock()
        stored = {node.name: node.parents for node in store.stored_nodes()}
        try:
            top_down(stored | {name: tuple(parent.name for parent in parents)})
        except Cycle as error:
            raise ValidationError(str(error)) from None
        return parents


class TermForm(forms.ModelForm):
    def clean_text(self) -> str:
        text = self.cleaned_data["text"]
        if not normal_form(text):
            raise ValidationError(_("A category needs a letter or a digit."))
        for other in Term.objects.exclude(pk=self.instance.pk).select_related("place_class"):
            if normal_form(other.text) == normal_form(text):
                raise ValidationError(
                    _("“%(text)s” already means %(name)s.") % {"text": other, "name": other.place_class}
                )
        return text


class TermInline(TabularInline):
    model = Term
    form = TermForm
    extra = 0


@admin.register(PlaceClass)
class ClassAdmin(ModelAdmin):
    form = ClassForm
    fields = ["name", "label", "parents", "kind", "setting", "interest"]
    autocomplete_fields = ["parents"]
    search_fields = ["name", "label"]
    inlines = [TermInline]

    def get_readonly_fields(self, request: HttpRequest, obj: PlaceClass | None = None) -> list[str]:
        """Visitors' interests, partners' filters and imported categories all go by the name."""
        return ["name"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: PlaceClass | None = None) -> bool:
        needed = obj and (obj.name == ROOT or obj.children.exists())
        return not needed and super().has_delete_permission(request, obj)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        may_import = self.has_add_permission(request) and self.has_change_permission(request)
        if not self.has_view_permission(request) or (request.method == "POST" and not may_import):
            raise PermissionDenied
        if request.method == "POST":
            return self.import_file(request)
        if "export" in request.GET:
            from tourism.ontology import rdf

            download = {"Content-Disposition": 'attachment; filename="ontology.ttl"'}
            return HttpResponse(rdf.export(), content_type="text/turtle; charset=utf-8", headers=download)
        context = {
            "title": _("Classes"),
            "opts": self.opts,
            "tree": list(tree()),
            "unmapped": len(store.unmapped()),
            "weather_trouble": weather.trouble(),
            "may_import": may_import,
        }
        return render(request, "admin/tourism/tree.html", self.admin_site.each_context(request) | context)

    def import_file(self, request: HttpRequest) -> HttpResponse:
        from tourism.ontology import rdf

        try:
            if not (upload := request.FILES.get("file")):
                raise rdf.Refused(_("Choose a file."))
            messages.success(request, str(rdf.merge(upload.name or "", upload.read(rdf.MOST_BYTES + 1))))
        except rdf.Refused as error:
            messages.error(request, str(error))
        return redirect(request.path)


@admin.register(Term)
class TermAdmin(ModelAdmin):
    form = TermForm
    list_display = ["text", "place_class"]
    list_select_related = ["place_class"]
    search_fields = ["text", "place_class__label"]
    autocomplete_fields = ["place_class"]
    list_before_template = "admin/tourism/unmapped.html"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        unmapped = store.unmapped()
        return super().changelist_view(request, {"unmapped": unmapped[:UNMAPPED_SHOWN], "all_unmapped": len(unmapped)})
