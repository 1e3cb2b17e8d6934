"""Learn a general and a contextual embedding of each item: by the dual LSTM, or by two skip-gram models."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recommender.learning.arrays import Array, State, among
from recommender.learning.devices import training_device
from recommender.learning.method import Lesson
from recommender.learning.papers.clicks import numbered
from recommender.learning.papers.gradient_training import TORCH, ItemSoftmax, as_array, descend, on_device, shuffled
from recommender.learning.sessions import session_numbers

SIZES = {"small": (32, 64), "paper": (256, 512)}  # embeddings, LSTM units
REACH, DROPOUT = 3, 0.2
LSTM_PASSES, LSTM_RATE = 5, 0.01
SKIP_GRAM_PASSES, SKIP_GRAM_RATE = 5, 0.02
NEGATIVES, SHARED_NEGATIVES = 5, 64


def windows(lesson: Lesson, known: Array) -> tuple[Array, dict[str, Array]]:
    """Each event's item, and by stream the items around it, in order. 0 lies beyond the history or session."""
    log = lesson.log.liked()
    log = log[among(log.rows, known)]
    ids = numbered(log.rows[log.by_visitor], known)
    around = np.arange(len(ids))[:, None] + np.r_[-REACH:0, 1 : REACH + 1]
    inside, around = (around >= 0) & (around < len(ids)), around.clip(0, len(ids) - 1)
    stretches = {"general": log.visitors[log.by_visitor], "contextual": session_numbers(log)}
    return ids, {name: ids[around] * (inside & (each[around] == each[:, None])) for name, each in stretches.items()}


class Stream(nn.Module):
    def __init__(self, items: int, width: int, units: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(items + 1, width, padding_idx=0)
        self.embedding.weight.data *= 0.03
        self.lstm = nn.LSTM(width, units, batch_first=True)

    def forward(self, windows: Tensor) -> Tensor:
        """The last cell state. It is zero for an empty window, such as a session of one visit has."""
        filled = windows.any(1)
        cells = torch.zeros(len(windows), self.lstm.hidden_size, device=windows.device)
        if filled.any():
            _, (_, last) = self.lstm(TORCH.dropout(self.embedding(windows[filled]), DROPOUT))
            cells[filled] = last[0].float()
        return cells


def dual_lstm(lesson: Lesson, known: Array) -> State:
    torch.manual_seed(lesson.seed)
    width, units = _size(lesson)
    ids, around = windows(lesson, known)
    centres, inputs = on_device(ids), {name: on_device(window) for name, window in around.items()}
    streams = {name: Stream(len(known), width, units).to(training_device()) for name in around}
    # The dense layer, with its bias as a last column.
    dense = torch.zeros(len(known) + 1, 2 * units + 1, device=training_device()).normal_(0, 0.02).requires_grad_()
    softmax, cases = ItemSoftmax(ids, len(known)), on_device(np.flatnonzero(around["general"].any(1)))

    def loss(batch: Tensor) -> Tensor:
        cells = torch.cat([stream(inputs[name][batch]) for name, stream in streams.items()], 1)
        return softmax(functional.pad(TORCH.dropout(cells, DROPOUT), (0, 1), value=1), centres[batch], dense)

    descend(
        [dense, *(parameter for stream in streams.values() for parameter in stream.parameters())],
        lambda: shuffled(cases),
        loss,
        passes=LSTM_PASSES,
        rate=LSTM_RATE * SIZES["small"][1] / units,
        report=lambda share: lesson.report(share, "Training the dual LSTM"),
    )
    return {name: _learned(stream.embedding.weight, around[name]) for name, stream in streams.items()}


def skip_grams(lesson: Lesson, known: Array) -> State:
    torch.manual_seed(lesson.seed)
    ids, around = windows(lesson, known)
    return {name: _skip_gram(lesson, ids, window, len(known)) for name, window in around.items()}


def _skip_gram(lesson: Lesson, ids: Array, around: Array, items: int) -> Array:
    """With negative sampling. A batch shares its negatives, which makes them one matrix product."""
    width, _ = _size(lesson)
    centres, neighbours, cases = on_device(ids), on_device(around), on_device(np.flatnonzero(around.any(1)))
    noise = on_device(np.bincount(ids, minlength=items + 1) ** 0.75)
    inner = ((torch.rand(items + 1, width, device=noise.device) - 0.5) / width).requires_grad_()
    outer = torch.zeros_like(inner, requires_grad=True)

    def loss(batch: Tensor) -> Tensor:
        vectors, window = functional.embedding(centres[batch], inner), neighbours[batch]
        right = functional.softplus(-(functional.embedding(window, outer) * vectors[:, None]).sum(-1))
        drawn = functional.embedding(torch.multinomial(noise, SHARED_NEGATIVES, replacement=True), outer)
        wrong = NEGATIVES * functional.softplus(vectors @ drawn.T).mean(1, keepdim=True)
        return ((right + wrong) * (window > 0)).sum()

    descend(
        [inner, outer],
        lambda: shuffled(cases),
        loss,
        passes=SKIP_GRAM_PASSES,
        rate=SKIP_GRAM_RATE,
        report=lambda share: lesson.report(share, "Training skip-gram"),
    )
    return _learned(inner, around)


def _size(lesson: Lesson) -> tuple[int, int]:
    return SIZES[lesson.options.get("dual_lstm_size", "small")]


def _learned(table: Tensor, around: Array) -> Array:
    """An item that was in no window still has its random start, which would pass for a meaning."""
    met = np.bincount(around[around > 0], minlength=len(table)) > 0
    return as_array(table) * met[:, None]


MODELS = {"dual LSTM": dual_lstm, "skip-gram": skip_grams}
