"""`evaluate` for prices: each method learns from earlier prices and is scored on later ones."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

import numpy as np

from listings.models import Sale
from listings.valuation import markets
from listings.valuation.markets import Market
from listings.valuation.model.accuracy import Accuracy
from listings.valuation.model.answers import FEWEST_RECORDS, Estimate
from listings.valuation.model.methods import METHODS
from listings.valuation.model.records import Records, TooLittleData
from listings.valuation.model.training import newest_of, train
from listings.valuation.training import threads
from recommender.evaluation import sources
from recommender.learning.protocols.arguments import pack_files
from recommender.learning.protocols.studies import CannotEvaluate
from recommender.learning.protocols.tables import Cell, Table

Split = tuple[Market, Records, Records]
COLUMNS = ["Median error %", "In range %", "Declined %", "COD", "PRD", "PRB"]


def evaluate(pack: Path | None, methods: list[str], sample: int | None, tell: Callable[[str], object]) -> list[Table]:
    methods = list(METHODS) if methods in ([], ["all"]) else methods
    if unknown := set(methods) - set(METHODS):
        raise CannotEvaluate(f"{', '.join(sorted(unknown))}: the methods for prices are {', '.join(METHODS)}.")
    splits = pack_splits(pack, tell) if pack else site_splits()
    if not splits:
        raise CannotEvaluate(f"No market has {FEWEST_RECORDS} prices to learn from and some more to test on.")
    tables = []
    for market, known, unseen in splits:
        if sample:
            unseen = unseen.where(np.random.default_rng(0).permutation(len(unseen)) < sample)
        title = f"{market.name}: {len(known):,} prices to learn from, {len(unseen):,} later ones to estimate"
        tables.append(Table(title, COLUMNS, {name: scores(name, known, unseen) for name in methods}, decimals=2))
    return tables


def site_splits() -> list[Split]:
    every = [(market, market.read()) for market, *_ in markets.candidates()]
    return [
        (market, records.where(~newest_of(records)), records.where(newest_of(records))) for market, records in every
    ]


def pack_splits(folder: Path, tell: Callable[[str], object]) -> list[Split]:
    train_file, test_file = pack_files(folder, ("train", "test"))
    with sources.empty_tables(Sale):
        sources.load(tell, "import_sales", train_file)
        sold = [market for choices in markets.candidates() for market in choices if market.basis == "sales"]
        known = [market.read() for market in sold]
    with sources.empty_tables(Sale):
        sources.load(tell, "import_sales", test_file)
        unseen = [market.read() for market in sold]
    return [split for split in zip(sold, known, unseen, strict=True) if len(split[2])]


def scores(method: str, known: Records, unseen: Records) -> list[Cell]:
    try:
        model = train(known, method, threads=threads())[0]
    except TooLittleData as cause:
        raise CannotEvaluate(f"There are {cause} before those held out for testing.") from None
    answers = model.estimate(unseen.homes, [date.fromordinal(day) for day in unseen.days])
    rows = [
        (price, each.price, each.low, each.high)
        for price, each in zip(unseen.prices, answers, strict=True)
        if isinstance(each, Estimate)
    ]
    declined = 100 * (1 - len(rows) / len(unseen))
    if not rows:
        return [np.nan, np.nan, declined, np.nan, np.nan, np.nan]
    found = Accuracy.of(*np.transpose(rows))
    return [found.median_error, found.in_range, declined, found.cod, f"{found.prd:.3f}", f"{found.prb:.3f}"]
