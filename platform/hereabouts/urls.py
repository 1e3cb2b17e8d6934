from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from hereabouts.web.login import throttled_login

urlpatterns: list[URLPattern | URLResolver] = [
    path("admin/login/", throttled_login),
    path("admin/", admin.site.urls),
    path("api/v1/", include("hereabouts.api_urls")),
    path("api/", include("foundation.api.reference")),
    path("", include("foundation.urls")),
    path("", include("recommender.pages.urls")),
    path("", include("listings.urls")),
    path("", include("tourism.urls")),
]
