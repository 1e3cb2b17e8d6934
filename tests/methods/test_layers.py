import numpy as np
import pytest
import torch

from recommender.learning.log import Log
from recommender.learning.papers import layers
from recommender.learning.papers.gradient_training import (
    FULL_SOFTMAX_UP_TO,
    TORCH,
    ItemSoftmax,
    as_array,
    descend,
    on_device,
    sequence_batches,
    shuffled,
)
from recommender.learning.papers.layers import NUMPY, WINDOW
from recommender.learning.papers.session_networks import WIDTH, Narm, Stamp

CLICKS = np.random.default_rng(0).normal(size=(3, 7, WIDTH)).astype(np.float32)


def test_the_gru_is_the_one_in_torch():
    weights = layers.initial_weights(layers.gru_shapes(WIDTH, 5), 0, reset_bias=1, update_bias=1, new_bias=1)
    theirs = torch.nn.GRU(WIDTH, 5, batch_first=True)
    names = {"weight_ih_l0": "input", "weight_hh_l0": "state", "bias_ih_l0": "bias"}
    joined = {
        name: torch.tensor(np.concatenate([weights[f"{gate}_{ours}"].T for gate in layers.GATES]))
        for name, ours in names.items()
    }
    theirs.load_state_dict(joined | {"bias_hh_l0": torch.zeros(15)})
    assert layers.gru(NUMPY, CLICKS, weights) == pytest.approx(theirs(torch.tensor(CLICKS))[0].detach(), abs=1e-5)


@pytest.mark.parametrize("network", [Narm, Stamp])
def test_one_pass_in_torch_equals_each_prefix_alone_in_numpy(network):
    weights = layers.initial_weights(network.shapes, 0)
    still = layers.Operations(**vars(TORCH) | {"dropout": NUMPY.dropout})
    whole = network.encode(still, {name: torch.tensor(each) for name, each in weights.items()}, torch.tensor(CLICKS))
    for length in range(1, 8):
        alone = network.encode(NUMPY, weights, CLICKS[:, :length])[:, -1]
        assert alone == pytest.approx(whole[:, length - 1], abs=1e-4)


def test_a_pass_predicts_each_case_once_from_its_own_visitor():
    visitors = np.random.default_rng(0).zipf(1.5, 3000)
    log = Log.of(visitors, np.zeros(3000), np.arange(3000))
    batches = [batch.cpu().numpy() for batch in sequence_batches(log)()]
    targets = np.concatenate([log.by_visitor[batch + 1].ravel() for batch in batches])
    assert sorted(targets) == log.cases().tolist()
    for batch in batches:
        assert batch.shape[1] <= WINDOW
        assert (visitors[log.by_visitor[batch + 1]] == visitors[log.by_visitor[batch[:, :1]]]).all()


def test_the_sampled_softmax_learns_the_true_probabilities():
    torch.manual_seed(0)
    count = 2 * FULL_SOFTMAX_UP_TO
    ids = np.random.default_rng(0).zipf(1.3, 20_000) % count + 1
    softmax, targets = ItemSoftmax(ids, count), on_device(ids)
    table = on_device(np.zeros((count + 1, 1), np.float32)).requires_grad_()

    def loss(batch):
        return softmax(table.new_ones(len(batch), 1), batch, table)

    descend([table], lambda: shuffled(targets), loss, passes=8, rate=0.1, report=lambda share: None)
    learned = as_array(table[1:, 0].softmax(0))
    assert learned[1:5] == pytest.approx(np.bincount(ids)[2:6] / len(ids), rel=0.1)
