import pytest

from foundation.imports.edits import note_edits, set_status
from foundation.imports.reports import Held
from listings.models import Listing


def feed(keys):
    return "id,price\n" + "".join(f"{key},100\n" for key in keys)


def live():
    return set(Listing.objects.live().values_list("key", flat=True))


def test_missing_records_are_archived_and_can_come_back(load):
    Listing.objects.create(key="by hand")
    load(feed("x"), source="other")
    load(feed("abc"))
    assert load(feed("ab"), complete=True).counts["archived"] == 1
    assert live() == {"a", "b", "other:x", "by hand"}
    assert Listing.objects.get(key="c").status == "archived"
    assert load(feed("abc")).counts == {"updated": 1, "unchanged": 2}
    assert "c" in live()


def test_a_refused_row_does_not_archive_its_record(load):
    load(feed("abcd"))
    assert load(feed("ab") + "c,cheap\nd,1,000\n", complete=True).counts["refused"] == 2
    assert live() == set("abcd")


def test_a_feed_that_suddenly_shrinks_is_held(load):
    load(feed(range(20)))
    with pytest.raises(Held, match="lacks 15 of the 20"):
        load(feed([*range(5), "new"]), complete=True)
    assert len(live()) == 20
    load(feed(range(5)), complete=True, allow_shrink=True)
    assert (len(live()), Listing.objects.count()) == (5, 20)


def test_edits_survive_while_other_fields_follow_the_feed(load):
    load('id,title,description,price,view,floor\na,FLAT,"One\nTwo",100,see,1\n')
    home = Listing.objects.get()
    home.title, home.description, home.attributes["view"] = "Flat", "One\r\nTwo", "sea"
    note_edits(home)
    home.save()
    load("id,title,description,price,view,floor\na,FLAT!,Three,90,see,2\n")
    home.refresh_from_db()
    assert (home.title, home.description, home.price) == ("Flat", "Three", 90)
    assert home.attributes == {"view": "sea", "floor": 2}


def test_a_withdrawn_record_stays_withdrawn_until_the_operator_restores_it(load):
    load("id,status\na,live\n")
    set_status(Listing.objects.all(), "withdrawn")
    load("id,status\na,live\n")
    assert not live()
    set_status(Listing.objects.all(), "live")
    load("id,status\na,sold\n")
    assert Listing.objects.get().status == "sold"
