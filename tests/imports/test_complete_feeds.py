import pytest

from foundation.imports.edits import note_edits, set_by_hand, set_status
from foundation.imports.reports import Held
from listings.imports import SALES
from listings.models import Listing, Sale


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


def sales(keys):
    return "id,price,sold_at\n" + "".join(f"{key},100,2024-01-31\n" for key in keys)


def test_even_one_missing_sale_is_deleted_only_once_confirmed(load):
    assert load(sales(range(20)), SALES, complete=True).counts["created"] == 20
    with pytest.raises(Held, match=r"lacks 1 of the 20 sales.*deleted for good.*--allow-shrink"):
        load(sales(range(1, 22)), SALES, complete=True)
    assert Sale.objects.count() == 20
    report = load(sales(range(1, 22)), SALES, complete=True, allow_shrink=True)
    assert str(report) == "2 created, 0 updated, 19 unchanged, 0 refused, 1 deleted"
    assert sorted(map(int, Sale.objects.values_list("key", flat=True))) == list(range(1, 22))


def test_sales_that_are_edited_refused_or_from_elsewhere_are_not_deleted(load):
    Sale.objects.create(key="by hand", price=1, sold_at="2024-01-31")
    load(sales("x"), SALES, source="other")
    load(sales("abcd"), SALES)
    set_by_hand(Sale.objects.filter(key="b"), "city", "Nice")
    load(sales("a") + "c,cheap,2024-01-31\n", SALES, complete=True, allow_shrink=True)
    assert set(Sale.objects.values_list("key", flat=True)) == {"a", "b", "c", "other:x", "by hand"}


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


@pytest.mark.parametrize("status", ["withdrawn", "sold"])
def test_a_status_that_the_operator_takes_back_follows_the_feed_again(load, status):
    load("id,status\na,live\n")
    set_status(Listing.objects.all(), status)
    home = Listing.objects.get()
    home.status = "live"
    note_edits(home)
    home.save()
    load("id,status\na,sold\n")
    assert Listing.objects.get().status == "sold"


def test_a_withdrawn_record_stays_withdrawn_until_the_operator_restores_it(load):
    load("id,status\na,live\n")
    set_status(Listing.objects.all(), "withdrawn")
    load("id,status\na,live\n")
    assert not live()
    set_status(Listing.objects.all(), "live")
    load("id,status\na,sold\n")
    assert Listing.objects.get().status == "sold"
