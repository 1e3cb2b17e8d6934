from django.urls import path, re_path

from listings.pages import detail, enquire, saved_searches
from listings.pages.search import HomeSearch
from listings.valuation.pages import worth

app_name = "listings"
urlpatterns = [
    path("enquiries/", enquire.enquire, name="enquire"),
    path("worth/", worth, name="worth"),
    path("homes/", HomeSearch.page, name="search"),
    re_path(r"^homes/(?P<key>[^\x00]+)/$", detail.detail, name="detail"),
    path("strips/homes/", HomeSearch.strip, name="strip"),
    path("map/homes/", HomeSearch.map, name="map"),
    path("map/homes/cards/", HomeSearch.popup),
    path("searches/new/", saved_searches.save, name="save_search"),
    path("searches/<uuid:pk>/", saved_searches.show, name="saved_search"),
    path("searches/<uuid:pk>/delete/", saved_searches.delete, name="delete_search"),
]
