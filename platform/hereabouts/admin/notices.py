"""What needs the operator's attention."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hereabouts import tasks
from listings import agents
from listings.enquiries import mail_problem
from listings.models import Enquiry
from recommender import subjects
from recommender.models import TrainingRun
from tourism.context import weather
from tourism.models import Place

PATIENCE = timedelta(minutes=5)


@dataclass
class Notice:
    level: str  # danger, warning or info
    text: str
    link: str = ""


def notices_for(user: Any) -> list[Notice]:
    found: list[Notice] = []
    if user.has_perm("recommender.view_trainingrun"):
        found += background_work()
    if user.has_perm("listings.view_enquiry"):
        found += mail(user)
    if user.has_perm("recommender.view_scenario") and Place.objects.exists() and (trouble := weather.trouble()):
        found.append(Notice("info", trouble))
    return found


def background_work() -> Iterator[Notice]:
    unfinished = TrainingRun.objects.filter(finished_at=None)
    overdue = unfinished.filter(created_at__lt=timezone.now() - PATIENCE)
    if not tasks.worker_is_alive():
        yield Notice(
            "danger", _("No worker or no scheduler is running, so mail, imports, training and these charts wait.")
        )
    elif overdue.exists() and not unfinished.filter(state=TrainingRun.State.RUNNING).exists():
        text = _("A training run has waited for minutes. Is a worker on the training queue?")
        yield Notice("warning", text, reverse("admin:recommender_trainingrun_changelist"))
    finished = TrainingRun.objects.filter(subject__in=subjects.registered).exclude(finished_at=None)
    for run in finished.order_by("subject", "-id").distinct("subject"):
        if run.state == TrainingRun.State.FAILED:
            text = _("The last training of %(subject)s failed: %(message)s") % vars(run)
            yield Notice("danger", text, reverse("admin:recommender_trainingrun_change", args=[run.pk]))


def mail(user: Any) -> Iterator[Notice]:
    link = reverse("admin:listings_enquiry_changelist", query={"mail": "waiting"})
    if problem := mail_problem():
        yield Notice("warning", problem, link)
    elif late := agents.own(Enquiry.objects.filter(mailed_at=None), user).exclude(error="").count():
        text = ngettext("%d enquiry could not be mailed yet.", "%d enquiries could not be mailed yet.", late) % late
        yield Notice("danger", text, link)
