"""The search's two networks in PyTorch, and their weights as the search keeps them."""

import numpy as np
import torch
from torch.nn import Linear, Module

from ai.search.arrays import SPOTS
from ai.search.moves import STEP_CUES, UNIT_CUES
from ai.search.neurons import WIDTH
from ai.search.value import CUES, FEATURES, NUMBERS, SIDE, SUMS, Network


def _rows(layer):
    """A row for each input, and then the biases."""
    rows = [layer.weight.T] if layer.bias is None else [layer.weight.T, layer.bias]
    return torch.vstack(rows).detach().numpy()


class Player(Module):
    def __init__(self):
        super().__init__()
        self.step, self.unit = Linear(STEP_CUES, WIDTH, bias=False), Linear(UNIT_CUES, WIDTH)
        self.last = Linear(WIDTH, 1, bias=False)

    def forward(self, desks, offered, keen=0.0, wobble=1.0):
        """The logarithm of each step's chance, staying first."""
        levels = self.step(desks[:, 1:, :STEP_CUES]) + self.unit(desks[:, :1, :UNIT_CUES])
        scores = torch.nn.functional.pad(self.last(levels.relu())[..., 0] + keen, (1, 0)) / wobble
        return scores.masked_fill(torch.arange(SPOTS) >= offered[:, None], -1e4).log_softmax(1)

    def weights(self):
        return np.vstack([_rows(self.step), _rows(self.unit), _rows(self.last).T])


class Value(Module):
    def __init__(self):
        super().__init__()
        self.each, self.first = Linear(CUES, WIDTH), Linear(FEATURES, 4 * WIDTH)
        self.second, self.last = Linear(4 * WIDTH, WIDTH), Linear(WIDTH, 1)

    def forward(self, armies, x):
        """The log odds of winning. What `each` adds to the features is worked out afresh."""
        there = armies[..., NUMBERS]
        shares = there * (x[:, [NUMBERS, SIDE + NUMBERS]] / there.sum(2).clamp(min=1))[..., None]
        own, enemy = (shares[:, :, None] @ self.each(armies).relu())[:, :, 0].unbind(1)
        x = torch.cat([x[:, :CUES], own, x[:, SUMS : SIDE + CUES], enemy, x[:, SIDE + SUMS :]], 1)
        return self.last(self.second(self.first(x).relu()).relu())[:, 0]

    def weights(self):
        layers = map(_rows, (self.each, self.first, self.second))
        blocks = (np.stack(np.hsplit(rows, rows.shape[1] // WIDTH)) for rows in layers)
        return Network(*map(np.ascontiguousarray, (*blocks, _rows(self.last)[:, 0])))
