from django.urls import path, re_path

from tourism.pages import detail, guide, suggestions
from tourism.pages.search import PlaceSearch

app_name = "tourism"
urlpatterns = [
    path("guide/", guide.guide, name="guide"),
    path("guide/choices/", guide.choose, name="choose"),
    path("guide/visited/<int:pk>/", guide.been_there, name="been_there"),
    path("guide/nearby/", suggestions.nearby, name="nearby"),
    path("guide/suggestions/", suggestions.start, name="start_suggestions"),
    path("guide/suggestions/stop/", suggestions.stop, name="stop_suggestions"),
    path("guide/suggestions/stop/<token>/", suggestions.stop_by_token, name="stop_by_token"),
    path("places/", PlaceSearch.page, name="search"),
    re_path(r"^places/(?P<key>[^\x00]+)/$", detail.detail, name="detail"),
    path("strips/places/", PlaceSearch.strip, name="strip"),
    path("map/places/", PlaceSearch.map, name="map"),
    path("map/places/cards/", PlaceSearch.popup),
]
