from django.urls import path

from recommender.api import Recommendations

urlpatterns = [
    path("recommendations/", Recommendations.as_view(), name="recommendations"),
]
