import pytest

from recommender.models import Event, ServedList, ViewCount

pytestmark = pytest.mark.usefixtures("town")
PAGES = ["/", "/homes/", "/homes/room1/", "/places/", "/places/park1/", "/saved/", "/history/"]
PROMPT = "Yes, personalise"


def test_before_a_yes_no_cookie_is_set_and_views_are_only_counted(client):
    for path in [*PAGES, "/homes/room1/"]:
        assert not client.get(path).cookies
    assert not Event.objects.exists()
    assert not ServedList.objects.exclude(visitor=None).exists()
    assert sorted(ViewCount.objects.values_list("catalog", "count")) == [("listings", 2), ("places", 1)]


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_prompt_goes_once_answered(client, answer):
    assert PROMPT in client.get("/").text
    client.post("/consent/", {"answer": answer})
    assert PROMPT not in client.get("/homes/room1/").text
    assert Event.objects.exists() == (answer == "yes")


def test_click_is_stored_with_its_circumstances_and_no_address(agreed):
    agreed.get("/homes/room1/", headers={"Referer": "https://www.example.org/private/path?q=1"})
    assert Event.objects.get().context == {"device": "mobile", "browser": "safari", "referrer": "example.org"}


def test_global_privacy_control_outranks_a_yes_and_the_operator(agreed, settings):
    settings.ASK_CONSENT = False
    signal = {"Sec-GPC": "1"}
    assert PROMPT not in agreed.get("/homes/room1/", headers=signal).text
    agreed.cookies.clear()
    assert not agreed.get("/homes/room1/", headers=signal).cookies
    assert not agreed.post("/consent/", {"answer": "yes"}, headers=signal).cookies
    assert not Event.objects.exists()


def test_site_that_does_not_ask_follows_from_the_first_click_until_refused(client, settings):
    settings.ASK_CONSENT = False
    assert PROMPT not in client.get("/homes/room1/").text
    client.get("/homes/room2/")
    assert (Event.objects.count(), Event.objects.values("visitor").distinct().count()) == (2, 1)
    client.post("/consent/", {"answer": "no"})
    client.get("/homes/room3/")
    assert not Event.objects.exists()


@pytest.mark.parametrize(
    "headers",
    [
        {"User-Agent": "Mozilla/5.0 (compatible; Googlebot/2.1)"},
        {"User-Agent": "curl/8.5"},
        {"Sec-Purpose": "prefetch;prerender"},
        {"Purpose": "prefetch"},
    ],
)
def test_crawlers_and_prefetches_are_neither_logged_nor_counted(agreed, headers):
    assert agreed.get("/homes/room1/", headers=headers).status_code == 200
    assert not Event.objects.exists()
    assert not ViewCount.objects.exists()
    assert not ServedList.objects.exists()


def test_cookie_that_we_did_not_sign_names_nobody(client):
    client.cookies["visitor"] = "0" * 32
    client.get("/homes/room1/")
    assert not Event.objects.exists()


def test_form_from_another_site_is_refused(client):
    assert client.post("/consent/", {"answer": "yes"}, headers={"Origin": "https://example.org"}).status_code == 403
    assert client.post("/consent/", {"answer": "yes"}, headers={"Origin": "null"}).status_code == 403
    assert client.post("/consent/", {"answer": "yes"}, headers={"Origin": "http://testserver"}).cookies


def test_answer_leads_back_only_to_this_site(client):
    assert client.post("/consent/", headers={"Referer": "http://testserver/homes/"}).url == "http://testserver/homes/"
    assert client.post("/consent/", headers={"Referer": "https://example.org/"}).url == "/"


def test_personal_pages_stay_out_of_shared_caches(agreed):
    assert all("private" in agreed.get(path)["Cache-Control"] for path in PAGES)


def test_visitor_sees_downloads_and_erases_their_history_and_nobody_elses(agreed):
    agreed.get("/homes/flat1/")
    agreed.cookies.clear()
    agreed.post("/consent/", {"answer": "yes"})
    agreed.get("/homes/room1/")
    mine = Event.objects.latest("id").visitor
    page = agreed.get("/history/").text
    assert "Room 1 in Harbour" in page
    assert "Flat 1 in Hilltop" not in page
    assert len(agreed.get("/history/download/").json()["event"]) == 1

    agreed.post("/history/erase/")
    assert Event.objects.get().visitor != mine
    assert not ServedList.objects.filter(visitor=mine).exists()
    agreed.get("/homes/room2/")
    assert Event.objects.count() == 2
    assert not Event.objects.filter(visitor=mine).exists()


def test_visitor_with_no_clicks_can_download_what_the_guide_keeps(client):
    assert "/history/download/" not in client.get("/history/").text
    client.post("/consent/", {"answer": "yes"})
    client.post("/guide/choices/", {"transport": "cycling"})
    assert "/history/download/" in client.get("/history/").text
    assert client.get("/history/download/").json()["traveller"][0]["transport"] == "cycling"
