"""The RT method: each row becomes two variables, and then a distance from the unit space. A matrix has a row for
each parameter and a column for each record."""

from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError

_NO_SPREAD = 1e-10


@dataclass(frozen=True)
class UnitSpace:
    """`mean` is of the raw parameters. `centre` and `covariance` (divisor n) are of Y1 and Y2."""

    mean: Floats
    centre: Floats
    covariance: Floats

    @classmethod
    def of(cls, values: Floats) -> "UnitSpace":
        mean = values.mean(axis=1)
        if len(mean) < 2 or not mean.any():
            raise CannotFitError("mts.rt_means")
        variables = _variables(values, mean)
        centre = variables.mean(axis=1)
        deviations = variables - centre[:, None]
        covariance = deviations @ deviations.T / values.shape[1]
        spread = np.sqrt(covariance.diagonal())
        flat = spread[0] <= _NO_SPREAD or spread[1] <= _NO_SPREAD * np.linalg.norm(mean)
        if flat or abs(covariance[0, 1]) >= (1 - _NO_SPREAD) * spread.prod():
            raise CannotFitError("mts.rt_spread")
        return cls(mean, centre, covariance)

    def variables(self, values: Floats) -> Floats:
        """Y1 = m·x ÷ m·m, the row's size along the mean m, and Y2 = ‖x − Y1 m‖ ÷ √(k − 1), its scatter about it."""
        return _variables(values, self.mean)

    def distances(self, variables: Floats) -> Floats:
        """D² = dᵀV⁻¹d ÷ 2, whose mean over the unit space is 1."""
        spread = np.sqrt(self.covariance.diagonal())
        first, second = (variables - self.centre[:, None]) / spread[:, None]
        link = self.covariance[0, 1] / spread.prod()
        return (first**2 + (second - link * first) ** 2 / (1 - link**2)) / 2


def _variables(values: Floats, mean: Floats) -> Floats:
    size = mean @ values / (mean @ mean)
    rest = values - np.outer(mean, size)
    return np.array([size, np.sqrt(np.einsum("kn,kn->n", rest, rest) / (len(mean) - 1))])
