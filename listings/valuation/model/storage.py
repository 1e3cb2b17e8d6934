"""Writes a model as JSON and tensors, and reads it back without running anything that was stored."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import safetensors.numpy

from listings.valuation.model.calibration import Calibration
from listings.valuation.model.columns import Column
from listings.valuation.model.gaps import GapFiller
from listings.valuation.model.hedonic import Hedonic, Terms
from listings.valuation.model.kriging import Kernels
from listings.valuation.model.limits import Limits
from listings.valuation.model.market import Blind, MarketModel
from listings.valuation.model.methods import Blend, Line, PlainTrees, Trees
from listings.valuation.model.positions import Atlas
from listings.valuation.model.records import Array
from listings.valuation.model.stock import Stock
from listings.valuation.model.trend import Trend
from listings.valuation.model.valuer import Neighbours, Valuer

KINDS = {
    kind.__name__: kind
    for kind in (
        *(Atlas, Blend, Blind, Calibration, Column, GapFiller, Hedonic, Kernels, Limits, Line),
        *(MarketModel, Neighbours, PlainTrees, Stock, Terms, Trees, Trend, Valuer),
    )
}


def dump(model: MarketModel) -> tuple[bytes, bytes]:
    tensors: dict[str, Array] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            name = str(len(tensors))
            tensors[name] = np.ascontiguousarray(value)
            return {"tensor": name}
        if is_dataclass(value):
            content = {field.name: plain(getattr(value, field.name)) for field in fields(value)}
            return {"kind": type(value).__name__, "fields": content}
        return [plain(each) for each in value] if isinstance(value, list) else {"value": value}

    return json.dumps(plain(model)).encode(), safetensors.numpy.save(tensors)


def load(layout: bytes, weights: bytes) -> MarketModel:
    tensors = safetensors.numpy.load(weights)

    def rich(stored: Any) -> Any:
        if isinstance(stored, list):
            return [rich(each) for each in stored]
        if "kind" in stored:
            return KINDS[stored["kind"]](**{name: rich(value) for name, value in stored["fields"].items()})
        return tensors[stored["tensor"]] if "tensor" in stored else stored["value"]

    return rich(json.loads(layout))
