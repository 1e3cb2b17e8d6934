import pytest

# Django's own queries, once the process is warm. The recommender's prepared statements pass Django by.
QUERIES = {
    "/": 9,
    "/homes/": 6,
    "/homes/?nearby=Museum&max_price=500": 5,
    "/map/homes/?view=1,47,3,49": 2,
    "/homes/room1/": 7,
    "/places/": 6,
    "/places/park1/": 7,
    "/saved/": 6,
}


@pytest.mark.parametrize("path", QUERIES)
def test_page_makes_a_fixed_number_of_queries(town, agreed, django_assert_num_queries, path):
    for warming in ("/homes/room2/", "/places/park2/", path):
        agreed.get(warming)
    with django_assert_num_queries(QUERIES[path]):
        assert agreed.get(path).status_code == 200
