from django.urls import path

from foundation import views

urlpatterns = [
    path("images/<slug:digest>.webp", views.image, name="image"),
    path("theme.css", views.theme, name="theme"),
]
