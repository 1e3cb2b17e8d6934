from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tourism.models import Place
from tourism.search import PlaceFilter


def search(request: HttpRequest) -> HttpResponse:
    return render(request, "records.html", {"records": PlaceFilter(request.GET).qs[:24]})


def detail(request: HttpRequest, key: str) -> HttpResponse:
    return render(request, "records.html", {"records": [get_object_or_404(Place.objects.live(), key=key)]})
