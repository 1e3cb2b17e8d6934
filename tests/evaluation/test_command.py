import gzip
from collections import defaultdict

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import connection

from foundation.models import Attribute
from listings.models import Listing
from recommender import catalogs
from recommender.learning.protocols.tables import Table
from recommender.models import Event, Scenario
from tests.evaluation.conftest import ITEMS, write
from tests.recommender.conftest import ask, make_clicks, make_homes  # noqa: F401

QUICK = "--methods=popular,item-knn,attribute-match"


def mean(cell):
    return float(cell.split()[0])


def import_pack(pack, *logs):
    call_command("import_listings", pack / "items.csv")
    for name in logs:
        call_command("import_events", pack / f"{name}.csv", catalog="listings")


def test_a_pack_scores_what_a_partner_measures_through_the_api(pack, events, evaluate, ask):  # noqa: F811
    tables = evaluate(pack, "--methods=profile-learner")

    import_pack(pack, "train")
    Scenario.objects.filter(catalog="listings", slug="for-you").update(method="profile-learner")
    call_command("train", "listings")
    histories, ranks, trained = defaultdict(list), defaultdict(list), {item for _, item, _ in events[0]}
    for number, (visitor, item, time) in enumerate(events[0] + events[1]):
        history = histories[visitor]
        if history and number >= len(events[0]):
            for task in ["next", "discover"] if all(seen["item"] != item for seen in history) else ["next"]:
                reply = ask(history=history, context={"time": time}, exclude_seen=task == "discover")
                shown = [result["id"] for result in reply["results"]]
                for group in "all", "warm" if item in trained else "new":
                    ranks[task, group].append(shown.index(item) + 1 if item in shown else np.inf)
        history.append({"item": item, "time": time})

    assert len(ranks) == 6
    for (task, group), found in ranks.items():
        for metric, gain in ("Recall", 1), ("MRR", 1 / np.array(found)):
            row = tables[f"{task}, {group} items: {metric} (%) of {len(found)} cases"]["profile-learner"]
            for cutoff in 1, 5, 10, 15, 20:
                expected = 100 * np.mean(gain * (np.array(found) <= cutoff))
                assert mean(row[f"{metric}@{cutoff}"]) == pytest.approx(expected, abs=0.051)


def test_a_pack_neither_sees_nor_touches_the_sites_data(pack, evaluate):
    def site():
        with connection.cursor() as cursor:
            # A sequence is not rolled back, so this would show a trigger that had taken the catalog's lock.
            cursor.execute("SELECT last_value FROM foundation_revision_number")
            return cursor.fetchone(), *(list(model.objects.values()) for model in (Listing, Event, Attribute))

    on_an_empty_site = evaluate(pack, QUICK)
    make_clicks(make_homes(120), 50)
    Listing.objects.filter(key="h1").update(key="1", status="withdrawn")
    Attribute.objects.create(catalog="listings", name="kind", used_by_models=False)
    before = site()
    assert evaluate(pack, QUICK) == on_an_empty_site
    assert site() == before


def test_the_sites_own_log_is_split_by_time(pack, events, evaluate):
    import_pack(pack, "test", "train")
    share = (len(events[1]) - 0.5) / len(events[0] + events[1])
    assert evaluate("--catalog=listings", f"--test-share={share}", QUICK) == evaluate(pack, QUICK)


def test_coverage_is_the_share_of_the_catalog_shown(pack, evaluate):
    row = evaluate(pack, "--methods=popular")["next: summary (%)"]["popular"]
    assert mean(row["Coverage"]) == round(100 * 20 / ITEMS, 1)


def test_a_sample_limits_the_cases(pack, evaluate):
    assert "discover, all items: Recall (%) of 25 cases" in evaluate(pack, QUICK, "--sample=25")


def test_compressed_and_spreadsheet_saved_files_give_the_same_result(pack, evaluate):
    clean = evaluate(pack, QUICK)
    (pack / "train.csv.gz").write_bytes(gzip.compress((pack / "train.csv").read_bytes()))
    (pack / "train.csv").unlink()
    for file in pack / "items.csv", pack / "test.csv":
        file.write_text(file.read_text().replace(",", ";"), encoding="utf-8-sig", newline="\r\n")
    assert evaluate(pack, QUICK) == clean


def count_items(study):
    return [Table("Own", ["Items"], {"found": [len(study.items)]}, decimals=0)]


def test_a_pack_of_places_is_known_by_its_columns_and_a_catalog_adds_protocols(pack, evaluate, monkeypatch):
    places = catalogs.registered["places"]
    monkeypatch.setattr(places, "protocols", places.protocols | {"own": f"{__name__}.count_items"})
    with pytest.raises(CommandError, match="The protocols for listings are: time-split, five-fold"):
        evaluate(pack, "--protocol=own")
    write(pack / "items.csv", "id name latitude longitude", ([n, f"Place {n}", 45, n / 100] for n in range(ITEMS)))
    assert evaluate(pack, "--protocol=own") == {"Own": {"found": {"Items": str(ITEMS)}}}


@pytest.mark.parametrize(
    ("catalog", "method"), [("listings", "narm"), ("listings", "m-tn"), ("places", "csm-uk-exact")]
)
def test_no_scenario_can_select_a_method_that_is_only_for_evaluation(db, catalog, method):
    with pytest.raises(ValidationError, match="Choose one of"):
        Scenario(catalog=catalog, slug="new", title="New", method=method).clean()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give --catalog"),
        ("--catalog=listings", "There are no listings"),
        ("{pack}/absent", "There is no folder"),
        ("{pack}/..", "must hold either items.csv or items.csv.gz"),
        ("{pack} --methods=blend,gru", "There is no method 'gru'. Choose from: blend"),
        ("{pack} --sample=0", "1 or more"),
        ("{pack} --seed=-1", "not a whole number"),
        ("{pack} --test-share=1", "between 0 and 1"),
        ("{pack} --report={pack}/absent/report.html", "cannot be written"),
        ("{pack} --catalog=places", "items.csv: The file has no column for name"),
    ],
)
def test_a_wrong_request_is_told_its_cause(pack, evaluate, arguments, message):
    with pytest.raises(CommandError, match=message):
        evaluate(*arguments.format(pack=pack).split())


def test_a_log_with_nothing_to_predict_is_refused(pack, evaluate):
    write(pack / "test.csv", "visitor item time", [["stranger", "1", "2024-01-01T00:00:00Z"]])
    with pytest.raises(CommandError, match="too little to evaluate on"):
        evaluate(pack, QUICK)


@pytest.mark.parametrize("rows", [[], [["v1", "unknown", "2020-01-01T00:00:00Z"]]])
def test_a_log_with_nothing_to_train_on_is_refused(pack, evaluate, rows):
    write(pack / "train.csv", "visitor item time", rows)
    with pytest.raises(CommandError, match=r"train\.csv|0 events to train on"):
        evaluate(pack, QUICK)


def test_the_report_shows_every_table_and_plot_and_loads_nothing(pack, evaluate, tmp_path, browser):
    pack = pack.rename(pack.with_name("<b>homes"))
    tables = evaluate(pack, QUICK, f"--report={tmp_path / 'report.html'}")
    page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content((tmp_path / "report.html").read_text())
    assert page.inner_text("h1") == "Evaluation of listings on the pack <b>homes"
    first = page.locator("tbody tr").first.locator("td").all_inner_texts()
    assert first == list(tables["discover: summary (%)"]["popular"].values())
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == len(tables)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert all(url.startswith("data:") for url in requests)
