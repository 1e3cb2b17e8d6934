import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tourism.ontology import store
from tourism.ontology.graph import Node, Ontology
from tourism.receso import formulas

SHIPPED = Ontology(*store.shipped())
EXAMPLE = Ontology(
    [
        Node("Cultural", relevance={"cloudless": 1, "night": 0.5, "weekend": 1.8}),
        Node("Store", relevance={"cloudless": 1.5, "night": 1.3, "weekend": 1}),
        Node("Sport", relevance={"cloudless": 2, "night": 0.2, "weekend": 1.5}),
        Node("Museum", parents=("Cultural",)),
        Node("ArtGallery", parents=("Cultural", "Store")),
    ]
)


def by_name(ontology, values):
    return dict(zip(ontology.names, values, strict=True))


def test_preference_and_confidence_follow_the_papers_example():
    preference, confidence = formulas.propagate(EXAMPLE, {"Cultural": 0.85, "Store": 0.5}, alpha=0.1)
    found = by_name(EXAMPLE, zip(preference, confidence, strict=True))
    assert found["Cultural"] == (0.85, 1)
    assert found["Museum"] == pytest.approx((0.85, 0.9))
    assert found["ArtGallery"] == pytest.approx((0.675, 0.9))
    assert found["Sport"] == (0.5, 0)


def test_a_preference_outlasts_its_confidence_down_a_long_chain():
    chain = Ontology([Node("0"), *(Node(str(n + 1), parents=(str(n),)) for n in range(7))])
    preference, confidence = formulas.propagate(chain, {"0": 0.9})
    assert [by_name(chain, confidence)[name] for name in "0147"] == [1, 0.75, 0, 0]
    assert by_name(chain, preference)["7"] == pytest.approx(0.9)


def test_activation_follows_the_papers_example():
    found = by_name(EXAMPLE, formulas.activation(EXAMPLE, ["cloudless", "night", "weekend"]))
    assert [found[name] for name in ("Cultural", "Store", "Sport", "Museum", "ArtGallery")] == pytest.approx(
        [3.3, 3.8, 3.7, 3.3, 3.55]
    )


def test_activation_reads_table_3_the_right_way_round():
    found = by_name(SHIPPED, formulas.activation(SHIPPED, ["rainy", "morning", "workday"]))
    assert (found["LeisurePlace"], found["Cinema"]) == pytest.approx((3.23, 3.23))


def test_unknown_weather_and_unlinked_classes_count_one_a_factor():
    found = by_name(SHIPPED, formulas.activation(SHIPPED, [None, "morning", "workday"]))
    assert (found["Museum"], found["Hotel"]) == pytest.approx((1 + 1.065 + 1.082, 3))


@pytest.mark.parametrize(
    ("preset", "preference", "activation", "aging", "km", "printed"),
    [
        ("first", 0.9353, 4.4, 1, 1.53, 2.1713),
        ("first", 0.9353, 4.2, 0.6, 3.99, 1.9906),
        ("second", 0.866, 4.288, 1, 3.791, 1.748),
    ],
)
def test_the_score_is_the_one_printed_in_the_paper(preset, preference, activation, aging, km, printed):
    decimals = len(str(printed)) - 2
    assert round(formulas.score(formulas.PRESETS[preset], preference, activation, aging, km / 8), decimals) == printed


def test_aging_drops_in_steps_and_starts_again():
    assert formulas.aging(np.arange(7)) == pytest.approx([1, 0.8, 0.6, 0.4, 0.2, 1, 0.8])


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    stated=st.dictionaries(st.sampled_from(SHIPPED.names), st.floats(0, 1), max_size=8),
    liked=st.floats(0, 1000),
    disliked=st.floats(0, 1000),
)
def test_behaviour_moves_only_what_was_not_stated_and_never_makes_it_certain(stated, liked, disliked):
    ones = np.ones(len(SHIPPED.names))
    preference, confidence = formulas.learn(*formulas.propagate(SHIPPED, stated), liked * ones, disliked * ones)
    assert ((preference > -1e-9) & (preference < 1 + 1e-9)).all()
    assert {name: by_name(SHIPPED, preference)[name] for name in stated} == stated
    assert {name for name, value in by_name(SHIPPED, confidence).items() if value >= 1} == set(stated)
