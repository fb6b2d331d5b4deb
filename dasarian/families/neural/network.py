"""A feed-forward network with one linear output, whose weights lie in one flat array.

Data are (feature, row), and every layer's input ends with a row of ones, so a layer's biases are its last column.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from dasarian.core.arrays import Floats


def _logistic(net: Floats, out: Floats) -> None:
    # As ½ + ½·tanh(n/2), which cannot overflow.
    np.tanh(np.multiply(net, 0.5, out=out), out=out)
    out *= 0.5
    out += 0.5


def _logistic_slope(delta: Floats, net: Floats, out: Floats) -> None:
    delta *= out
    delta *= 1 - out


def _radbas(net: Floats, out: Floats) -> None:
    # The cap keeps clear of subnormal numbers, on which processors are very slow.
    np.minimum(np.square(net, out=out), 40, out=out)
    np.exp(np.negative(out, out=out), out=out)


def _radbas_slope(delta: Floats, net: Floats, out: Floats) -> None:
    delta *= out
    delta *= net
    delta *= -2


class Activation(NamedTuple):
    apply: Callable[[Floats, Floats], None]
    times_slope: Callable[[Floats, Floats, Floats], None]
    active_half_width: float


ACTIVATIONS = {"logistic": Activation(_logistic, _logistic_slope, 4), "radbas": Activation(_radbas, _radbas_slope, 2)}


def with_ones(rows: Floats, dtype: Any = np.float32) -> Floats:
    """(row, feature) values as the network takes them."""
    inputs = np.ones((rows.shape[1] + 1, len(rows)), dtype)
    inputs[:-1] = rows.T
    return inputs


@dataclass(frozen=True)
class Network:
    sizes: Sequence[int]  # the inputs, then each hidden layer
    activations: Sequence[str]  # of each hidden layer

    @property
    def shapes(self) -> list[tuple[int, int]]:
        return [(units, inputs + 1) for inputs, units in pairwise([*self.sizes, 1])]

    def layers(self, weights: Floats) -> list[Floats]:
        """Views of `weights`. Any axes before its last one hold several networks."""
        layers, start = [], 0
        for units, inputs in self.shapes:
            layers.append(weights[..., start : start + units * inputs].reshape(*weights.shape[:-1], units, inputs))
            start += units * inputs
        return layers

    def nguyen_widrow(self, low: Floats, high: Floats, generator: np.random.Generator) -> Floats:
        """First weights that spread each layer's active regions over its inputs (Nguyen and Widrow 1990)."""
        layers = []
        for (inputs, units), name in zip(pairwise(self.sizes), self.activations, strict=True):
            length = 0.7 * units ** (1 / inputs) * ACTIVATIONS[name].active_half_width
            rows = generator.uniform(-1, 1, (units, inputs))
            rows *= length / np.linalg.norm(rows, axis=1, keepdims=True)
            biases = length * np.linspace(-1, 1, units) * np.sign(rows[:, 0]) * (units > 1)
            rows /= np.where(high > low, (high - low) / 2, 1)
            layers.append(np.column_stack([rows, biases - rows @ (low + high) / 2]).ravel())
            low, high = np.zeros(units), np.ones(units)
        return np.concatenate([*layers, generator.uniform(-1, 1, self.sizes[-1] + 1)])


class Pass:
    """A network's way forward and back over fixed inputs, with its working arrays made once.

    It reads `weights` and `inputs` in place, so changing them changes the next pass. `inputs` may be a sparse array.
    """

    def __init__(self, network: Network, weights: Floats, inputs: Any) -> None:
        self.network, self.layers = network, network.layers(weights)
        self._activations = [ACTIVATIONS[name] for name in network.activations]
        shape, rows = weights.shape[:-1], inputs.shape[1]
        self.inputs = [inputs, *(np.ones((*shape, units + 1, rows), weights.dtype) for units in network.sizes[1:])]
        self._outputs = [each[..., :-1, :] for each in self.inputs[1:]]
        self._nets: list[Floats] = []

    def forward(self) -> Floats:
        """The output for each row."""
        self._nets = []
        for layer, below, out, activation in zip(
            self.layers, self.inputs, self._outputs, self._activations, strict=False
        ):
            self._nets.append(layer @ below)
            activation.apply(self._nets[-1], out)
        return (self.layers[-1] @ self.inputs[-1])[..., 0, :]

    def deltas(self, by_row: Floats) -> list[Floats]:
        """Each layer's (unit, row) derivatives of `by_row` × output by the net input, at the last `forward`."""
        deltas = [by_row[None]]
        for index in reversed(range(len(self._outputs))):
            delta = np.dot(self.layers[index + 1][:, :-1].T, deltas[0])
            self._activations[index].times_slope(delta, self._nets[index], self._outputs[index])
            deltas.insert(0, delta)
        return deltas

    def gradient(self, by_row: Floats) -> Floats:
        """The derivative of Σ `by_row` × output by each weight, which is Jᵀ·`by_row`."""
        pairs = zip(self.deltas(by_row), self.inputs, strict=True)
        return np.concatenate([(delta @ below.T).ravel() for delta, below in pairs])
