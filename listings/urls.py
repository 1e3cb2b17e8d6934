from django.urls import path

from listings.pages import browse, enquire

app_name = "listings"
urlpatterns = [
    path("enquiries/", enquire.enquire, name="enquire"),
    path("homes/", browse.search, name="search"),
    path("homes/<path:key>/", browse.detail, name="detail"),
]
