from django.contrib import admin
from django.contrib.sitemaps import views as sitemaps
from django.urls import URLPattern, URLResolver, include, path

from hereabouts.web import pages
from hereabouts.web.login import throttled_login

urlpatterns: list[URLPattern | URLResolver] = [
    path("api/v1/", include("hereabouts.api_urls")),
    path("admin/login/", throttled_login),
    path("admin/", admin.site.urls),
    path("api/", include("foundation.api.reference")),
    path("", pages.home, name="home"),
    path("robots.txt", pages.robots),
    path("sitemap.xml", sitemaps.index, {"sitemaps": pages.SITEMAPS, "sitemap_url_name": "sitemap"}),
    path("sitemap-<slug:section>.xml", sitemaps.sitemap, {"sitemaps": pages.SITEMAPS}, name="sitemap"),
    path("", include("foundation.urls")),
    path("", include("recommender.pages.urls")),
    path("", include("listings.urls")),
    path("", include("tourism.urls")),
]
