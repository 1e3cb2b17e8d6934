import pytest

from listings.models import Listing

FEED = "id,city,description_en,description_fr\na,Altea,Bright flat,Appartement lumineux\n"


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ("fr-CH, en;q=0.8", 'lang="fr"><p>Appartement lumineux'),
        ("en-GB, fr;q=0.5", "Bright flat"),
        ("ja, fr;q=0.5", "Appartement lumineux"),
        ("ja", "Bright flat"),
    ],
)
def test_a_page_shows_the_visitors_language(load, client, asked, shown):
    load(FEED)
    assert shown in client.get("/homes/a/", headers={"Accept-Language": asked}).text


def test_an_edited_text_is_shown_in_place_of_the_feeds_translations(load, client):
    load(FEED)
    Listing.objects.update(description="Dark flat", edited_fields=["description"])
    assert "lumineux" not in client.get("/homes/a/", headers={"Accept-Language": "fr"}).text


def test_a_listing_without_a_position_is_found_by_its_town(load, client):
    load(FEED)
    assert "/homes/a/" in client.get("/homes/", {"q": "altea"}).text
    assert not client.get("/homes/a/").context["nearby"]
