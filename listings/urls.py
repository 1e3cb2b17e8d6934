from django.urls import path

from listings.pages import browse

app_name = "listings"
urlpatterns = [
    path("homes/", browse.search, name="search"),
    path("homes/<path:key>/", browse.detail, name="detail"),
]
