"""Taguchi's T-Method 1 and its variants Ta and Tb: an output estimated from each parameter alone, and the estimates
averaged by their signal-to-noise ratios. A matrix has a row for each parameter and a column for each record."""

from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints

UNIT_ROWS = 5
# A parameter that follows the output exactly has no error to divide by.
_LEAST_ERROR = 1e-14


def snr(divider: Floats | float, proportional: Floats | float, error: Floats, count: int) -> Floats:
    """η = (Sβ − Ve) ÷ (r Ve), or 0 if Sβ ≤ Ve, from r, Sβ, the error variation Se and the number of signal rows."""
    variance = np.maximum(error, _LEAST_ERROR * proportional) / (count - 1)
    return _ratio(np.maximum(proportional - variance, 0), divider * variance)


def _ratio(above: Floats, below: Floats | float) -> Floats:
    return np.divide(above, below, out=np.zeros_like(above), where=np.greater(below, 0))


@dataclass(frozen=True)
class TModel:
    centre: Floats
    offset: float
    beta: Floats
    eta: Floats

    def weights(self, used: Flags | bool = True) -> Floats:
        """η_j ÷ (β_j Ση) over the parameters in use, with a row for each row of `used`."""
        eta = self.eta * used
        return _ratio(eta, eta.sum(axis=-1, keepdims=True)) / np.where(self.eta > 0, self.beta, 1)

    def estimate(self, values: Floats) -> Floats:
        return self.weights() @ (values - self.centre[:, None]) + self.offset


class Signal:
    """The signal rows, measured from a centre, with the model that they give."""

    def __init__(self, values: Floats, output: Floats, centre: Floats, offset: float) -> None:
        inputs, signal = values - centre[:, None], output - offset
        self._divider, self._count = float(signal @ signal), len(signal)
        beta = _ratio(inputs @ signal, self._divider)
        errors = inputs - np.outer(beta, signal)
        self._errors = errors @ errors.T
        eta = snr(self._divider, beta**2 * self._divider, self._errors.diagonal(), self._count)
        self.model = TModel(centre, offset, beta, eta)

    def integrated_snr(self, used: Flags) -> Floats:
        """In dB, for each row of `used`; NaN where no parameter in use carries a signal."""
        weights = self.model.weights(used)
        # The weighted estimate is the signal plus the same mix of the errors, so its Sβ is r.
        error = ((weights @ self._errors) * weights).sum(axis=1)
        ratio = snr(self._divider, self._divider * weights.any(axis=1), error, self._count)
        return 10 * np.log10(np.where(ratio > 0, ratio, np.nan))


def t1(values: Floats, output: Floats, unit: Ints | None = None) -> Signal:
    """Centred on the `unit` rows, by default the five whose output is nearest the mean. The rest are the signal."""
    if unit is None:
        unit = np.argsort(np.abs(output - output.mean()), kind="stable")[:UNIT_ROWS]
    centre, offset = values[:, unit].mean(axis=1), float(output[unit].mean())
    return Signal(np.delete(values, unit, axis=1), np.delete(output, unit), centre, offset)


def ta(values: Floats, output: Floats) -> TModel:
    """Centred on the mean of all rows, which are all signal."""
    return Signal(values, output, values.mean(axis=1), float(output.mean())).model


def tb(values: Floats, output: Floats) -> TModel:
    """Each parameter is centred on the row that gives it the highest η."""
    count = len(output)
    inputs, signal = values - values.mean(axis=1, keepdims=True), output - output.mean()
    # The sums about every row at once, from the sums about the mean.
    divider = signal @ signal + count * signal**2
    product = (inputs @ signal)[:, None] + count * signal * inputs
    total = (inputs**2).sum(axis=1, keepdims=True) + count * inputs**2
    beta = _ratio(product, divider)
    eta = snr(divider, beta * product, total - beta * product, count)
    best = np.arange(len(values)), eta.argmax(axis=1)
    offset = np.average(output[best[1]], weights=eta[best]) if eta[best].any() else output.mean()
    return TModel(values[best], float(offset), beta[best], eta[best])
