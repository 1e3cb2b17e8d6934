from django.urls import path

from tourism.pages import browse

app_name = "tourism"
urlpatterns = [
    path("places/", browse.search, name="search"),
    path("places/<path:key>/", browse.detail, name="detail"),
]
