"""A training run of prices: a model for each market, tried against its rivals, then published as one version."""

import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from django.conf import settings

from foundation import revisions
from foundation.jobs import Declined
from listings.models import PriceSettings
from listings.valuation import markets, ranking
from listings.valuation.live import LiveMarket, live_markets
from listings.valuation.markets import Market
from listings.valuation.model import gate, storage
from listings.valuation.model.answers import FEWEST_RECORDS
from listings.valuation.model.market import MarketModel
from listings.valuation.model.records import Records, TooLittleData
from listings.valuation.model.report import report
from listings.valuation.model.training import Trial, train
from recommender import versions
from recommender.models import TrainingRun

MOST_THREADS = 4  # each holds a whole fit in memory


@dataclass(frozen=True)
class Trained:
    market: Market
    records: Records
    model: MarketModel
    trial: Trial


def train_prices(run: TrainingRun) -> str:
    method = PriceSettings.current().method
    details: dict[str, Any] = {"method": method, "listings_revision": revisions.current("listings"), "markets": []}
    revision = revisions.current("sales")
    parts, spaces, lines = {}, {}, []
    candidates = markets.candidates()
    details["candidates"] = [asdict(choices[0]) for choices in candidates]
    for number, choices in enumerate(candidates):
        run.report(0.9 * number / len(candidates), f"Training on {choices[0].name}")
        if not (trained := first_trainable(choices, method)):
            continue
        market, valuer, results = trained.market, trained.model.valuer, report(trained.trial)
        run.metrics[market.name] = {name: round(value, 3) for name, value in results["overall"].items()}
        # Whoever selects a baseline knows that it is worse.
        if method == PriceSettings.Method.BLEND:
            judge(run, trained)

        parts[f"{market.name}.layout"], parts[f"{market.name}.tensors"] = storage.dump(trained.model)
        parts[f"{market.name}.report"] = json.dumps(results).encode()
        spaces[market.name] = np.arange(len(valuer.keys)), valuer.vectors(valuer.neighbours.points)
        details["markets"].append(LiveMarket.describe(market, trained.records, valuer))
        lines.append(summary(trained, results["overall"]["median_error"]))
    if not lines:
        raise Declined(
            f"No market has the {FEWEST_RECORDS} usable prices that a model needs. Import sales or listings."
        )

    run.report(0.9, "Storing the model and valuing the listings")
    version = versions.publish(run, revision, parts, spaces, details, metric="l2")
    ranking.refresh()
    return "\n".join([f"Model {version} is live.", *lines])


def threads() -> int:
    return min(settings.TRAINING_THREADS, MOST_THREADS)


def first_trainable(choices: list[Market], method: str) -> Trained | None:
    for market in choices:
        records = market.read()
        listed = np.isin(records.keys, market.listed_ids())
        try:
            model, trial = train(records, method, listed, threads())
        except TooLittleData:
            continue
        return Trained(market, records, model, trial)
    return None


def judge(run: TrainingRun, trained: Trained) -> None:
    live = next((each.model for each in live_markets() if each.market == trained.market), None)
    matches = gate.matches(trained.trial, live)
    run.metrics[trained.market.name]["against"] = {rival: asdict(match) for rival, match in matches.items()}
    for rival, match in matches.items():
        if match.lost:
            raise Declined(
                f"The new model for {trained.market.name} lost to {rival} on the newest {match.cases:,} prices "
                f"(median error {match.new}% against {match.rival}%), so nothing was changed."
            )


def summary(trained: Trained, error: float) -> str:
    valuer = trained.model.valuer
    kind = "prices paid" if trained.market.basis == "sales" else "asking prices"
    line = f"{trained.market.name}: {len(valuer.keys):,} {kind}, median error {error:.1f}% on the newest."
    if set_aside := len(trained.records) - len(valuer.keys):
        line += f" Set aside as implausible or unplaced: {set_aside:,}."
    if valuer.giveaways:
        line += f" Dropped for giving the price away: {', '.join(valuer.giveaways)}."
    return line
