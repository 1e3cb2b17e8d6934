import pytest

from tourism.models import Place, PlaceClass, Term
from tourism.ontology import store
from tourism.ontology.graph import FACTORS, Cycle, Node, Ontology

SHIPPED = Ontology(*store.shipped())


def place(key, *categories):
    return Place.objects.create(key=key, name=key, categories=list(categories), latitude=48.86, longitude=2.35)


@pytest.mark.parametrize(
    ("category", "name"),
    [
        ("tourism=museum", "Museum"),
        (" Tourism = Museum ", "Museum"),
        ("amenity=cafe;bar", "CafeOrTeahouse"),
        ("shop=umbrellas", "Store"),
        ("ParkAndGarden", "ParkAndGarden"),
        ("https://www.datatourisme.fr/ontology/core#ReligiousSite", "ReligiousSite"),
        ("https://www.datatourisme.gouv.fr/ontology/core#ReligiousSite", "ReligiousSite"),
        ("schema:Park", "ParkAndGarden"),
        ("French Restaurant", "Restaurant"),
        ("Fast Food Restaurant", "FastFoodRestaurant"),
        ("Coffee Shop", "CafeOrTeahouse"),
        ("Museum Shop", "Store"),
        ("Pizza Place", "FastFoodRestaurant"),
        ("CAFÉS", "CafeOrTeahouse"),
        ("Churches", "Church"),
        ("Galleries", "ArtGalleryOrExhibitionGallery"),
        ("Musée d'art moderne", "Museum"),
        ("amenity=bench", None),
        ("http://schema.org/LocalBusiness", None),
        ("Moon base", None),
        ("", None),
    ],
)
def test_a_category_means_its_class(category, name):
    assert SHIPPED.match(category) == name


def test_every_shipped_name_and_term_means_its_own_class():
    assert {name: SHIPPED.match(name) for name in SHIPPED.names} == {name: name for name in SHIPPED.names}
    assert {term: SHIPPED.match(term) for term in SHIPPED.terms} == SHIPPED.terms


def test_a_place_has_only_its_most_specific_classes():
    classes = SHIPPED.classes_of(("PointOfInterest", "CulturalSite", "Museum", "DefenceSite", "schema:Museum"))
    assert [node.name for node in classes] == ["Museum", "DefenceSite"]


def test_sixteen_classes_are_linked_and_all_below_them_are_indoors_or_outdoors():
    linked = [node for node in SHIPPED.nodes.values() if node.relevance]
    assert len(linked) == 16
    assert all(set(node.relevance) == set(FACTORS) for node in linked)
    unmarked = {name for name in SHIPPED.under(*(node.name for node in linked)) if not SHIPPED.nodes[name].setting}
    assert unmarked == {"LeisurePlace"}  # It holds both cinemas and zoos.


def test_a_cycle_is_refused():
    with pytest.raises(Cycle, match="under itself"):
        Ontology([Node("A", parents=("B",)), Node("B", parents=("A",))])


def test_edges_are_counted_through_any_parent():
    def edges(one, other):
        return SHIPPED.edges_between[SHIPPED.number[one], SHIPPED.number[other]]

    assert (edges("Museum", "Museum"), edges("Church", "Mosque"), edges("Museum", "Store")) == (0, 2, 2)
    assert edges("Church", "Restaurant") == 5


def test_filtering_by_a_class_takes_in_its_descendants_and_later_places(db):
    place("bistro", "French Restaurant")
    place("louvre", "tourism=museum")

    def food():
        return set(Place.objects.filter(store.in_classes("FoodEstablishment")).values_list("key", flat=True))

    assert food() == {"bistro"}
    place("pub", "amenity=pub")
    assert food() == {"bistro", "pub"}


def test_an_unmapped_category_is_listed_until_the_operator_maps_it(db):
    place("one", "Guinguette")
    place("two", "Guinguette")
    place("three", "Museum", "schema:LocalBusiness")
    assert store.unmapped() == [("Guinguette", 2)]
    assert store.class_of(["Guinguette"]).label == "Place"

    Term.objects.create(text="guinguette", place_class=PlaceClass.objects.get(name="BarOrPub"))
    assert store.unmapped() == []
    assert store.class_of(["Guinguette"]).kind == "food"
