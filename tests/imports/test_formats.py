"""Small invented files in the shapes that publishers use."""

import io
import json
import zipfile
from datetime import date, datetime

import osmium
import pytest
from opening_hours import OpeningHours

from foundation.imports.reports import Stopped
from foundation.models import Attribute
from listings.imports import SALES
from listings.models import Listing, Sale
from tourism.imports import PLACES
from tourism.imports.datatourisme import opening_hours
from tourism.models import Place

REDFIN = """\
SALE TYPE,SOLD DATE,PROPERTY TYPE,ZIP OR POSTAL CODE,PRICE,SQUARE FEET,LOT SIZE,$/SQUARE FEET,HOA/MONTH,MLS#
"Some listings are left out, by local rules"
PAST SALE,May-7-2022,Townhouse,02134,500000,1000,2000,500,90,AB1
PAST SALE,,Townhouse,02134,600000,1000,,600,,AB2
"""
DVF = """\
id_mutation,date_mutation,nature_mutation,valeur_fonciere,code_postal,type_local,surface_reelle_bati,\
nombre_pieces_principales,code_nature_culture,surface_terrain
flat,2022-03-04,Vente,200000.00,1000,Dépendance,,0,,
parking,2022-03-04,Vente,15000.00,1000,Dépendance,,0,,
block,2022-03-04,Vente,900000.00,1000,Appartement,40,2,,
block,2022-03-04,Vente,900000.00,1000,Appartement,40,2,,
house,2022-03-05,Vente,300000.00,1000,Maison,110,5,S,500
house,2022-03-05,Vente,300000.00,1000,Maison,110,5,J,250
swap,2022-03-05,Echange,1.00,1000,Maison,90,4,S,100
flat,2022-03-04,Vente,200000.00,1000,Appartement,58.00,3,,
"""
KYERO = """<?xml version="1.0" encoding="UTF-8"?>
<root><kyero><feed_version>3</feed_version></kyero>
<property><id>01</id><price>90000</price><price_freq>sale</price_freq><town>Altea</town><beds>0</beds><pool>1</pool>
<location><latitude/><longitude/></location><surface_area><built>0</built><plot>---</plot></surface_area>
<desc><fr>RÃ©novÃ©e en Ã©tÃ©</fr><en>Renovated</en><de/></desc><features><feature/></features>
<images><image id="1"><url>https://example.org/front door.jpg</url></image></images></property>
<property><id>02</id><price>700</price><price_freq>week</price_freq>
<surface_area><built>60 + 15 terrace</built></surface_area></property></root>
"""


def test_redfin_sales_load_in_square_metres_without_the_price_by_area(load):
    report = load(REDFIN, SALES)
    sale = Sale.objects.get()
    assert (sale.key, sale.sold_at, sale.postcode, sale.currency) == ("AB1", date(2022, 5, 7), "02134", "USD")
    assert (sale.area, sale.lot_area, sale.attributes) == (92.9, 185.81, {"hoa_per_month": 90})
    assert sorted(report.problems) == [(2, "skipped", "a note, not a row"), (4, "refused", "sold_at: is missing")]


def test_a_price_by_area_is_left_out_of_any_file(load):
    load("id,price,sold_at,Price per m²,price_per_sqft\na,1000,2024-01-01,50,5\n", SALES)
    assert Sale.objects.get().attributes == {}


def test_dvf_gives_one_sale_for_each_deed_of_one_home(load):
    report = load(DVF, SALES)
    assert list(Sale.objects.order_by("key").values_list("key", "price", "area", "lot_area", "postcode")) == [
        ("flat", 200_000, 58, None, "01000"),
        ("house", 300_000, 110, 750, "01000"),
    ]
    assert [(line, outcome) for line, outcome, _ in report.problems] == [(3, "skipped"), (4, "skipped"), (8, "skipped")]


def test_kyero_keeps_translations_and_takes_zero_for_unknown(load):
    load(KYERO)
    home, stay = Listing.objects.order_by("key")
    assert (home.key, home.city, home.latitude, home.area, home.bedrooms) == ("01", "Altea", None, None, None)
    assert (home.photos, home.amenities) == (["https://example.org/front%20door.jpg"], ["Pool"])
    assert home.description == "Renovated"
    assert home.translations == {"en": {"description": "Renovated"}, "fr": {"description": "Rénovée en été"}}
    assert (stay.offer, stay.price, stay.area) == ("stay", 100, 60)


def test_a_kyero_feed_that_is_cut_short_changes_nothing(load):
    with pytest.raises(Stopped, match="cut short"):
        load(KYERO[:-30])
    assert not Listing.objects.exists()


def test_geojson_places_points_and_areas(load):
    ring = [[2, 48], [2.2, 48], [2.2, 48.4], [2, 48]]
    features = [
        {"id": 1, "geometry": {"coordinates": [2.5, 48.5, 30]}, "properties": {"name": "Mill", "category": "Museum"}},
        {"id": "way/7", "geometry": {"coordinates": [ring]}, "properties": {"name": "Green", "leisure": "park"}},
        {"id": 3, "geometry": None, "properties": {"name": "Nowhere"}},
    ]
    report = load(json.dumps({"type": "FeatureCollection", "features": features}), PLACES)
    assert list(Place.objects.order_by("key").values_list("key", "latitude", "longitude", "categories")) == [
        ("1", 48.5, 2.5, ["Museum"]),
        ("osm-way-7", 48.2, 2.1, ["leisure=park"]),
    ]
    assert report.counts["refused"] == 1


def test_openstreetmap_gives_named_nodes_and_areas(load, tmp_path):
    node, path = osmium.osm.mutable.Node, tmp_path / "town.osm.pbf"
    with osmium.SimpleWriter(path) as writer:
        writer.add_node(node(id=1, location=(2, 48), tags={"name": "Mill", "name:fr": "Moulin", "tourism": "museum"}))
        writer.add_node(node(id=2, location=(2.2, 48), tags={"amenity": "cafe"}))
        writer.add_node(node(id=3, location=(2.2, 48.4), tags={"name": "Bin", "amenity": "waste_basket"}))
        writer.add_way(osmium.osm.mutable.Way(id=1, nodes=[1, 2, 3, 1], tags={"name": "Green", "leisure": "park"}))
    load(path.read_bytes(), PLACES)
    assert list(Place.objects.order_by("key").values_list("key", "latitude", "categories", "translations")) == [
        ("osm-node-1", 48, ["tourism=museum"], {"fr": {"name": "Moulin"}}),
        ("osm-way-1", 48.2, ["leisure=park"], {}),
    ]
    assert Attribute.objects.get(public=True).name == "credit"


def period(days=(), **more):
    hours = {"opens": "10:00:00", "closes": "18:00:00", "dayOfWeek": [{"@id": f"schema:{day}"} for day in days]}
    return {f"schema:{name}": value for name, value in (hours | more).items()}


def test_a_datatourisme_archive_gives_classes_and_translations(load):
    thing = {
        "@id": "https://data.datatourisme.fr/9/abc",
        "@type": ["schema:Museum", "Museum", "CulturalSite"],
        "rdfs:label": {"fr": ["Le Moulin"]},
        "rdfs:comment": {"fr": ["Un moulin"], "en": ["A mill"]},
        "isLocatedAt": [
            {
                "schema:geo": {"schema:latitude": "48.123", "schema:longitude": "2.345"},
                "schema:openingHoursSpecification": [period()],
            }
        ],
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("index.json", "[]")
        archive.writestr("objects/a/abc.json", json.dumps(thing))
        archive.writestr("objects/b/broken.json", "{")
    assert load(file.getvalue(), PLACES).counts == {"created": 1, "refused": 1}
    place = Place.objects.get()
    assert (place.key, place.name, place.description, place.latitude) == ("9-abc", "Le Moulin", "A mill", 48.123)
    assert (place.categories, place.opening_hours) == (["Museum", "CulturalSite"], "")


def test_hours_that_lack_weekdays_or_have_expired_are_unknown():
    today = date(2030, 6, 1)
    assert opening_hours([period(["Monday", "Friday"])], today) == "Mo,Fr 10:00-18:00"
    assert opening_hours([period(["Monday"]), period()], today) == ""
    assert opening_hours([period(["Monday"], validThrough="2029-12-31T23:59:59")], today) == ""


def test_seasonal_hours_say_nothing_after_their_season():
    season = {"validFrom": "2030-05-01T00:00:00", "validThrough": "2030-09-30T23:59:59"}
    hours = OpeningHours(opening_hours([period(["Monday"], **season), period(["Friday"], **season)], date(2030, 6, 1)))
    noons = [datetime.fromisoformat(f"2030-{day}T12:00") for day in ("06-03", "06-04", "06-07", "11-05")]
    assert [(hours.is_open(noon), hours.is_closed(noon)) for noon in noons] == [
        (True, False),
        (False, True),
        (True, False),
        (False, False),
    ]


def test_a_datatourisme_table_is_unpacked(load):
    core = "https://www.datatourisme.fr/ontology/core#"
    load(
        "Nom_du_POI,Categories_de_POI,Latitude,Longitude,Code_postal_et_commune,Periodes_regroupees,Contacts_du_POI,"
        f"URI_ID_du_POI\nFête,{core}EntertainmentAndEvent|{core}Concert|http://schema.org/Event,42.5,8.75,20000#Ajaccio,"
        "2020-07-01<->2020-07-03,#01<>02##https://example.org/<>https://example.com/,https://data.datatourisme.fr/9/a\n",
        PLACES,
    )
    place = Place.objects.get()
    assert place.categories == ["EntertainmentAndEvent", "Concert"]
    assert (place.address, place.website, place.attributes) == (
        "20000 Ajaccio",
        "https://example.org/",
        {"phone": "01"},
    )
    assert not Place.objects.live().exists()
