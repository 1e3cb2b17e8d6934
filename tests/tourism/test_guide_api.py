import pytest

from tests.tourism.paris import HERE, WEDNESDAY
from tourism.models import OptIn

pytestmark = pytest.mark.usefixtures("town", "clock")
AT_HERE = {"latitude": HERE[0], "longitude": HERE[1]}
NOW = {
    "catalog": "places",
    "scenario": "things-to-do-now",
    "visitor": "ada",
    "context": AT_HERE | {"time": WEDNESDAY.isoformat(), "weather": "cloudless"},
}


def test_the_ontology_lists_classes_with_what_they_inherit(agency):
    classes = {each["name"]: each for each in agency.get("ontology/")["classes"]}
    cinema = classes["Cinema"]
    assert (cinema["parents"], cinema["setting"], cinema["relevance"]["rainy"]) == (["LeisurePlace"], "indoor", 1.088)
    assert (cinema["interest"], classes["Museum"]["interest"]) == (None, "Museums")


def test_stated_interests_move_the_next_list_for_that_partner_only(agency, rival):
    stated = {"interests": {"Library": 1}, "transport": "cycling", "surprise": 0}
    assert agency.put("visitors/ada/interests/", stated, 200) == agency.get("visitors/ada/interests/") == stated
    first = agency.post("recommendations/", NOW)["results"][0]
    assert (first["id"], first["reason"]) == ("library-1", "Indoors, open until 19:00, 8 min by bike")
    assert rival.get("visitors/ada/interests/")["interests"] == {}
    assert rival.post("recommendations/", NOW)["results"][0]["id"] != "library-1"


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("interests", {"interests": {"Musuem": 1}}, "interests"),
        ("interests", {"interests": {"Museum": 2}}, "interests.Museum"),
        ("interests", {"transport": "balloon"}, "transport"),
        ("suggestions", {"quiet_from": "22:00+01:00"}, "quiet_from"),
        ("suggestions", {"daily_cap": 0}, "daily_cap"),
    ],
)
def test_a_wrong_value_is_named(agency, path, body, field):
    assert list(agency.put(f"visitors/ada/{path}/", body, 400)["fields"]) == [field]


def test_a_partners_app_gets_suggestions_between_opting_in_and_stopping(agency, rival):
    assert "not opted in" in agency.post("visitors/ada/position/", AT_HERE, 422)["detail"]
    agency.put("visitors/ada/suggestions/", {"daily_cap": 1}, 200)
    made = agency.post("visitors/ada/position/", AT_HERE)["suggestion"]
    assert (made["trigger"], made["title"]) == ("nearby", f"You are near Park {made['place'][-1]}")
    assert agency.post("visitors/ada/position/", AT_HERE) == {"suggestion": None}
    state = agency.get("visitors/ada/suggestions/")
    assert (state["rules"]["daily_cap"], [each["list"] for each in state["suggestions"]]) == (1, [made["list"]])
    assert rival.get("visitors/ada/suggestions/") == {"rules": None, "suggestions": []}
    assert set(agency.get("visitors/ada/")["other"]) == {"optin", "servedlist", "suggestion"}

    agency.delete("visitors/ada/suggestions/")
    assert not OptIn.objects.exists()
