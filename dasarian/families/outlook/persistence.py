"""How much stronger or weaker the memories are at each time of year.

In Indonesia, a dry season that begins wet tends to stay wet, while one wet-season dasarian says little of the next.
The evidence is how a season's anomalies go with their neighbours'. One record holds little of it, so it only moves a
prior, which expects more persistence in the seasons that follow the oceans: they carry what the indices miss, too.
"""

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.families.outlook import memories
from dasarian.families.outlook.records import Records
from dasarian.families.outlook.smoothing import moving_sums, ring_kernel

POOLED_MONTHS = 1.2
NEIGHBOUR_MONTHS = 2
# Variances, as multiples of that which the oceans explain: the memories' prior gain, and an error that lasts a season.
PRIOR_GAIN, MISSED = 2.0, 0.4
_PRIOR_WIDTH, _PRIOR_SHIFT = 0.5, 0.2  # of the logarithm of the memories' variance
MOST_PERSISTENT = 0.8  # the largest share of an anomaly's variance that is not noise
_PRIOR_SCORES = np.linspace(-2.5, 2.5, 11)[:, None, None]


def fit(residuals: Floats, records: Records, variances: Floats, from_oceans: Floats) -> Floats:
    """A factor on the memories at each (series, place). `residuals` are the anomalies less the oceans' effect."""
    cycle, usual = records.cycle, variances[:, 1:].sum(axis=1, keepdims=True)
    reach, pooling = NEIGHBOUR_MONTHS * cycle // 12, ring_kernel(cycle, POOLED_MONTHS * cycle / 12)
    neighbours, lags = moving_sums(residuals, reach) - residuals, np.arange(1, reach + 1)
    sums, squares = (records.by_place(residuals * each) @ pooling for each in (neighbours, residuals))
    counts = records.counts @ pooling
    size = squares / counts + 1e-9
    # Where many values are 0 their scores tie, and the products shrink as the square of the scores' variance does.
    untied = np.minimum(size + from_oceans, 1) ** 2
    lasting = (memories.decay(cycle)[:, None] ** lags).sum(axis=1, keepdims=True)
    expected = 2 * counts * untied * (variances[:, 1:] @ lasting)
    # The products' variance: each pair counts twice, and the pooling's weights are under 1.
    doubt = 4 * reach * counts * size**2 / np.sqrt(2)
    candidates = (1 + PRIOR_GAIN * from_oceans / usual) * np.exp(_PRIOR_WIDTH * _PRIOR_SCORES - _PRIOR_SHIFT)
    evidence = -0.5 * (_PRIOR_SCORES**2 + (sums - candidates * expected) ** 2 / doubt)
    weights = np.exp(evidence - evidence.max(axis=0))
    factor = (weights * candidates).sum(axis=0) / weights.sum(axis=0)
    return np.sqrt(np.minimum(factor, np.maximum((MOST_PERSISTENT - (1 + MISSED) * from_oceans) / usual, 1)))
