"""Moves and narrows outlook's coming anomalies, which are Gaussian, by what the hints say of spans of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.core.paths import NORMAL_QUANTILES, Forecast
from dasarian.core.series import Indices, Series
from dasarian.core.totals import NORMAL_YEARS
from dasarian.families.family import Fitted
from dasarian.families.outlook import amounts, levels, seasonal
from dasarian.families.outlook.drivers import Drivers
from dasarian.families.outlook.seasonal import Anomalies
from dasarian.guidance.hindcasts import FEWEST_YEARS, own_level
from dasarian.guidance.hints import Hint, likeness_of, own_shares
from dasarian.guidance.weights import Learnt

_MOST_EXPLAINED = 0.9
# Of a centre's calibrated forecast: the least and the most of the variance that it is taken to explain.
_CALIBRATED = (0.1, 0.5)
_LARGEST_ANOMALY = 4.0  # standard deviations; a larger one is in another unit, or no anomaly at all
_SHIFTS = np.linspace(-_LARGEST_ANOMALY, _LARGEST_ANOMALY, 33)


@dataclass
class Steering:
    """One series' guided forecast. Afterwards, `refused` holds the hints that could not be true of the site."""

    fitted: Fitted
    series: Series
    hints: Sequence[Hint]
    learnt: Learnt
    refused: list[Hint] = field(default_factory=list)

    def forecast(self, indices: Indices, horizon: int, drivers: Drivers | None = None) -> Forecast:
        """A span is forecast whole, so that a shorter horizon changes no figure."""
        reach = max([horizon, *(each.stop - self.series.end for each in self.hints)])
        whole = seasonal.forecast(
            self.fitted, self.series, indices, reach, drivers, self._steer if self.hints else None
        )
        if reach == horizon:
            return whole
        return Forecast(whole.key, whole.step, whole.start, whole.values[:horizon], lambda: whole.paths.T[:horizon])

    def _steer(self, expected: Anomalies) -> Anomalies:
        start, cycle, hints = self.series.end, self.series.step.cycle, self.hints
        ahead, means = _means(start, len(expected.mean), tuple((each.first, each.stop) for each in hints))
        with_spans = means @ expected.covariance(self.fitted["variances"], cycle)
        among = with_spans @ means.T
        spreads = np.sqrt(among.diagonal())
        owns = (means @ own_level(self.fitted, expected.mean, ahead)).tolist()
        pushes = []
        for at, (hint, own) in enumerate(zip(hints, owns, strict=True)):
            # What is said of a whole span holds less firmly for the part of it that is left.
            left = (min(hint.stop - start, hint.stop - hint.first) / (hint.stop - hint.first)) ** 0.5
            if hint.weight:
                weight = left * hint.weight.value
                pushes.append((weight * hint.news(own), weight**2, weight**2))
            else:
                pushes.append(self._at_its_word(hint, left, ahead, means[at], expected, spreads[at]))
        shifts, explained, strengths = np.array(pushes).T
        overlaps = np.abs(among / spreads / spreads[:, None])
        shares = own_shares(strengths, overlaps * likeness_of(hints, self.learnt))
        # Bounding each row's sum keeps the covariance positive.
        shares /= max((overlaps @ (shares * explained)).max() / _MOST_EXPLAINED, 1)
        loadings = with_spans.T / spreads
        known = loadings * np.sqrt(shares * explained)
        return Anomalies(
            expected.mean + loadings @ (shares * shifts),
            np.sqrt(expected.spread**2 - np.vecdot(known, known)),
            expected.noise,
            expected.strength,
            np.concatenate([expected.left, -known], axis=1),
            np.concatenate([expected.right, known], axis=1),
        )

    def _at_its_word(
        self, hint: Hint, left: float, ahead: Ints, mean_of: Floats, expected: Anomalies, spread: float
    ) -> tuple[float, float, float]:
        """The shift in standard deviations of outlook's error, the share of it explained, and the hint's strength."""
        cycle, climate, inside = self.series.step.cycle, self.fitted["climate"], mean_of > 0
        usual = seasonal.usual(self.fitted, ahead % cycle)
        normal, width = 0.0, float(np.sqrt(mean_of @ usual.covariance(self.fitted["variances"], cycle) @ mean_of))
        span, places = ahead[inside], ahead[inside] % cycle
        if self.fitted["kind"] == "levels":  # the normal years were cooler than the climate of today
            years = np.array(
                [self.series.between(*(span[[0, -1]] + [0, 1] - cycle * n)) for n in range(1, NORMAL_YEARS + 1)]
            )
            past = levels.anomalies(climate, years, span, places).mean(axis=1)
            if np.count_nonzero(~np.isnan(past)) >= FEWEST_YEARS:
                normal, width = float(np.nanmean(past)), float(np.nanstd(past, ddof=1))
        explained = 0.0
        if hint.stream.kind == "terciles":
            said = width * hint.centre
            explained = left**2 * min(max(1 - (width * hint.spread / spread) ** 2, 0), _CALIBRATED[1])
        elif self.fitted["kind"] == "levels":
            said = hint.centre / float(climate["scale"].take(places).mean())
        else:
            shifted, spreads = np.broadcast_arrays(_SHIFTS[:, None], usual.spread[inside])
            totals = (
                amounts.values_at(climate, span, places, shifted, spreads, NORMAL_QUANTILES).mean(axis=2).sum(axis=1)
            )
            wanted = totals[len(totals) // 2] + hint.centre * periods.days_in(self.series.step, span).sum()
            said = float(np.interp(wanted, totals + 1e-9 * _SHIFTS, _SHIFTS))
        if abs(said) >= _LARGEST_ANOMALY:
            self.refused.append(hint)
            return 0.0, 0.0, 1e-9
        # The centre has seen the same oceans, so its tilt replaces ours. Ours keeps a part, of at most a half.
        ours = float(mean_of @ expected.mean) - normal
        kept = 0.5 * ours**2 / (ours**2 + said**2 + 0.01)
        return left * (1 - kept) * (said - ours) / spread, explained, max(explained, _CALIBRATED[0])


@cached_arrays
def _means(start: int, horizon: int, spans: tuple[tuple[int, int], ...]) -> tuple[Ints, Floats]:
    """The coming periods, and (span, period) weights that average over what is left of each span."""
    ahead = np.arange(start, start + horizon)
    inside = np.array([(first <= ahead) & (ahead < stop) for first, stop in spans])
    return ahead, inside / inside.sum(axis=1, keepdims=True)
