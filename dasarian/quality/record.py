"""New values against the site's stored record."""

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.caching import cached_with_owner
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES, Unit
from dasarian.quality.findings import Findings
from dasarian.quality.ordinary import Ordinary, ordinary_rain
from dasarian.quality.plausibility import LARGEST_DEPARTURE, Span, review
from dasarian.quality.track import Track
from dasarian.quality.units import in_hundredths

# The log of the odds for another unit at which we ask.
_ODDS_TO_ASK = 11.0
# What hundredths add to the odds for inches at a gauge that is read to tenths, and what their absence takes away.
_HUNDREDTHS, _NO_HUNDREDTHS = 10.0, -3.0
# The least scatter to assume, by unit. For the others it is a share of the mean.
_LEAST_SCATTER = {"°C": 1.5, "%": 6.0, "hPa": 4.0}
_FEWEST_YEARS = 2
# So few periods of rain are judged one by one. More may add up to an implausible year.
_FEW = 6


def unit_against(stored: Series, track: Track) -> Unit | None:
    """The other unit in which these values are like the record, if they are quite unlike it in ours."""
    variable = VARIABLES[track.variable]
    if stored.step.finer_than(track.step) or stored.step is Step.DAY or not track.extremes[1] > 0:
        return None
    if track.variable == "rain":
        return _rain_unit(stored, track) if stored.step is not Step.HOUR else None
    if variable.sums or track.variable in ("rain_rate", "sunshine"):
        return None
    known = ~np.isnan(track.values) & (track.values != 0)
    if track.step is Step.HOUR and track.variable == "solar_radiation":
        return None
    values, (normal, scatter) = track.values[known], _normals(stored, track.periods_at(stored.step)[known])
    scatter = np.fmax(scatter, _LEAST_SCATTER.get(variable.unit) or 0.25 * normal + 0.1)
    # Days scatter more than the periods that they make up, though their median does not.
    enough = np.count_nonzero(~np.isnan(normal)) >= (
        1 if track.step is stored.step and stored.step is not Step.HOUR else 5
    )
    departures, far = (values - normal) / scatter, 3 if track.variable == "solar_radiation" else 5
    if not enough or not np.count_nonzero(abs(departures) >= far) or (ours := abs(np.nanmedian(departures))) < far:
        return None
    misses = {unit: abs(np.nanmedian((unit.convert(values) - normal) / scatter)) for unit in variable.units[1:]}
    best = min(misses, key=lambda unit: round(misses[unit]))  # of two that fit alike, the commoner is listed first
    # A storm can treble the wind of a few days, or of one dasarian.
    lasts = variable.unit != "m/s" or track.days >= 19
    return best if lasts and misses[best] < min(max(2.5, ours / 4), ours / 2) else None


def _rain_unit(stored: Series, track: Track) -> Unit | None:
    """Real droughts bring few wet periods. Inches bring as many as ever, each 25 times too small."""
    series = aggregate(track.series(), Step.DAY) if track.step is Step.HOUR else track.series()
    wet_amounts = _kept_wet_amounts if len(series.values) <= stored.step.cycle else _wet_amounts
    usual, shape = wet_amounts(stored, series.step, series.start, series.end)
    counted = series.values * usual > 0
    if not (expected := sum(usual[counted].tolist())) or 0.2 < sum(series.values[counted].tolist()) / expected < 5:
        return None
    wet = series.values > 0
    amounts, usual, shape = series.values[wet], usual[wet], shape[wet]
    rain, odds = VARIABLES["rain"], {}
    is_whole = not (amounts % 1).any()
    names = ["0.1 mm"] if is_whole else ["in", "m", *["mm/day"] * (series.step is Step.MONTH)]
    for unit in map(rain.unit_named, names):
        factor = float(unit.convert(np.ones(1), 30)[0])
        # The ratio of two gamma densities, limited so that no single period decides.
        each = shape * (np.log(factor) - (factor - 1) * amounts / usual)
        odds[unit] = float(np.nansum(each.clip(-6, 5 if factor > 1 else 2)))
    if not is_whole:
        in_tenths = np.mean(abs(10 * stored.values - (10 * stored.values).round()) > 0.01) < 0.02
        odds[rain.unit_named("in")] += _HUNDREDTHS * in_tenths if in_hundredths(amounts) else _NO_HUNDREDTHS
    best = max(odds, key=odds.__getitem__)
    return best if odds[best] >= _ODDS_TO_ASK else None


def _wet_amounts(stored: Series, step: Step, first: int, stop: int) -> tuple[Floats, Floats]:
    """The mean and the shape of a gamma distribution for each of these periods' rain, if it has any."""
    own = np.arange(first, stop)
    wanted = own if step is stored.step else periods.periods_of(stored.step, periods.starts_of(step, own))
    normal, scatter = _normals(stored, wanted, wet_only=True)
    if step is Step.DAY:
        return np.clip(2 * normal / periods.days_in(stored.step, 0), 1, 15), np.full(len(own), 0.5)
    usual = normal * (1 if step is stored.step else 1 / 3)
    return usual, ((usual / np.maximum(scatter, 1e-3)) ** 2).clip(0.3, 2 if step is Step.MONTH else 1)


_kept_wet_amounts = cached_with_owner(_wet_amounts)


def spans_against(stored: Series, new: Series, findings: Findings, *, kept: bool) -> list[Span]:
    """The implausible spans of the new values, in their own step, when they are seen as part of the record."""
    if stored.step.finer_than(new.step) or not _is_unusual(stored, joining := aggregate(new, stored.step)):
        return []
    whole, spans = Findings(), []
    found = review([stored.updated(joining)], whole, kept=kept).get(new.key, ())
    for first, stop in found:
        span = periods.containing(stored.step, first, new.step), periods.containing(stored.step, stop, new.step)
        spans += [] if np.isnan(new.between(*span)).all() else [span]
    first_day, last_day = periods.label(new.step, new.start), periods.last_day(new.step, new.end - 1)
    findings.notes += [
        note
        for note in whole.notes
        if note.start and note.end and note.start <= last_day and note.end >= first_day[:10]
    ]
    return spans


def _is_unusual(stored: Series, new: Series) -> bool:
    """Whether new values, at the record's step, are far enough from it to be worth a review of the whole."""
    if not Step.DAY.finer_than(stored.step):
        return False
    if new.variable == "rain" and len(new.values) > _FEW:
        ordinary = _ordinary(stored, new.start, new.end)
        if ordinary and ordinary.admits(new.values):
            return False
    if not len(known := np.flatnonzero(~np.isnan(new.values))):
        return False
    values, (normal, _) = new.values[known], _normals(stored, new.start + known)
    if new.variable == "rain":
        return len(known) > _FEW or bool(((values < 0.25 * normal) | (values > 5 * normal))[normal > 20].any())
    return bool((abs(values - normal) > LARGEST_DEPARTURE.get(VARIABLES[new.variable].unit, np.inf)).any())


@cached_with_owner
def _ordinary(stored: Series, first: int, stop: int) -> Ordinary | None:
    return ordinary_rain(stored, Series(*stored.key, stored.step, first, _normals(stored, np.arange(first, stop))[0]))


def _normals(stored: Series, wanted: Ints, *, wet_only: bool = False) -> tuple[Floats, Floats]:
    """The record's mean and standard deviation at these periods' places in the year. NaN where it has too few."""
    (mean, scatter), places = _by_place(stored)[wet_only], wanted % stored.step.cycle
    return mean[places], scatter[places]


@cached_with_owner
def _by_place(stored: Series) -> tuple[tuple[Floats, Floats], ...]:
    """Of all the periods that are known, and of the wet ones."""
    cycle = stored.step.cycle
    years = stored.between(stored.start // cycle * cycle, -(-stored.end // cycle) * cycle).reshape(-1, cycle)
    return _moments(years, ~np.isnan(years)), _moments(years, years > 0)


def _moments(years: Floats, counted: Flags) -> tuple[Floats, Floats]:
    years, count = np.where(counted, years, 0), counted.sum(axis=0).astype(float)
    count[count < _FEWEST_YEARS] = np.nan
    mean = years.sum(axis=0) / count
    return mean, np.sqrt(np.maximum((years * years).sum(axis=0) / count - mean * mean, 0))
