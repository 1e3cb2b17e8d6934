from django.urls import path

from recommender.pages import visitors

urlpatterns = [
    path("consent/", visitors.answer_prompt, name="consent"),
    path("marks/<slug:catalog>/<int:pk>/", visitors.mark, name="mark"),
    path("saved/", visitors.saved, name="saved"),
    path("history/", visitors.history, name="history"),
    path("history/download/", visitors.download_history, name="download_history"),
    path("history/erase/", visitors.erase_history, name="erase_history"),
]
