from django.urls import path, re_path

from tourism.pages import detail
from tourism.pages.search import PlaceSearch

app_name = "tourism"
urlpatterns = [
    path("places/", PlaceSearch.page, name="search"),
    re_path(r"^places/(?P<key>[^\x00]+)/$", detail.detail, name="detail"),
    path("map/places/", PlaceSearch.map, name="map"),
    path("map/places/cards/", PlaceSearch.popup),
]
