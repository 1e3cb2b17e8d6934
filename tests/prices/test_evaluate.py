import io

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from listings.models import Sale
from recommender.models import ModelVersion
from tests.prices.town import add_sales, rows

pytestmark = pytest.mark.django_db


def evaluate(*arguments):
    call_command("evaluate", *arguments, stdout=(output := io.StringIO()), stderr=io.StringIO())
    return output.getvalue()


def median_error(output, method):
    return next(float(line.split()[1]) for line in output.splitlines() if line.startswith(method))


def test_pack_of_sales_is_scored_on_its_test_file_and_leaves_the_site_alone(tmp_path):
    add_sales(3)
    for name, seed, scale in [("train", 1, 1), ("test", 2, 2)]:
        sales = [{"id": key, "price": price * scale, "sold_at": day} | home for key, home, price, day in rows(60, seed)]
        pd.DataFrame(sales).to_csv(tmp_path / f"{name}.csv", index=False)
    assert median_error(evaluate(str(tmp_path), "--methods=blend"), "blend") == pytest.approx(50, abs=4)
    assert (Sale.objects.count(), ModelVersion.objects.count()) == (3, 0)


def test_sites_own_prices_are_split_in_time():
    add_sales(100)
    output = evaluate("--catalog=prices", "--methods=blend,tree")
    assert median_error(output, "blend") < median_error(output, "tree")


@pytest.mark.parametrize(("methods", "cause"), [("blend", "No market has 30"), ("oracle", "methods for prices are")])
def test_says_why_it_cannot_evaluate(methods, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate("--catalog=prices", f"--methods={methods}")
