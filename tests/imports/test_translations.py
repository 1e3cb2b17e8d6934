import pytest

from listings.models import Listing


def texts():
    return Listing.objects.values_list("description", "translations").get()


def test_a_file_of_one_language_leaves_the_other_texts_alone(load):
    load("id,description,description_de,title_fr\na,Bright,Hell,Studio\n")
    load("id,description_fr\na,Lumineux\n")
    assert texts() == ("Bright", {"de": {"description": "Hell"}, "fr": {"title": "Studio", "description": "Lumineux"}})
    assert load("id,description_fr\na,Lumineux\n").counts == {"unchanged": 1}


@pytest.mark.parametrize("blank", ["", "n/a"])
def test_a_blank_cell_clears_a_translation(load, blank):
    load("id,description,description_fr\na,Bright,Lumineux\n")
    load(f"id,description,description_fr\na,Dark,{blank}\n")
    assert texts() == ("Dark", {})


def test_a_translation_that_stands_in_for_the_plain_text_follows_its_feed(load):
    load("id,description_en\na,Bright\n")
    load("id,description_en\na,Dark\n")
    load("id,description_fr\na,Sombre\n")
    assert texts() == ("Dark", {"en": {"description": "Dark"}, "fr": {"description": "Sombre"}})
