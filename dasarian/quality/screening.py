"""Checks that every value meets where it enters, from a file or from JSON."""

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES, Unit, Variable

# Where 99 readings in 100 are warmer than this, a reading of exactly 0 °C is a blank typed as a number.
FROST_FREE = 8.0
MISSING_CODES = (-99.0, -99.9, -99.99, -999.0, -999.9, -9999.0, -99999.0, 9999.0, 9999.9, 99999.0)
_HOT_SPELL = 40  # readings


def likely_unit(values: Floats, variable: Variable) -> Unit | None:
    """The other unit that these values seem to be in, when none was declared."""
    if not (suspects := [(unit, *unit.telltale) for unit in variable.units if unit.telltale]):
        return None
    # Most series have no value in any suspect range, which is far quicker to see than their median.
    floor, ceiling = min([one[1] for one in suspects]), max([one[2] for one in suspects])
    if not np.count_nonzero((values > floor) & (values <= ceiling)):
        return None
    # Heat indices and desert maxima really do pass 50 °C, the maxima only briefly. Those need a value past the bounds.
    may_be_hot = variable.name == "heat_index" or (variable.unit == "°C" and len(values) < _HOT_SPELL)
    if may_be_hot and not (values > variable.high).any():
        return None
    # A sample of a whole grid is enough. Its stride shares no factor with a day or a year, so it meets every season.
    values = values[:: 6 * (len(values) // 6_000_000) + 1]
    known = values[(values != 0) & ~np.isnan(values)]
    if not len(known):
        return None
    middle = np.partition(known, len(known) // 2)[len(known) // 2]
    return next((unit for unit, low, high in suspects if low < middle <= high), None)


def missing_codes(values: Floats, name: str) -> Flags:
    """The usual codes for no reading, in the column of a known variable."""
    found = ((values <= -99) | (values >= 9999)) & (name in VARIABLES)
    # A pressure of 99999 Pa is an ordinary reading.
    found[found] = np.isin(values[found], [code for code in MISSING_CODES if code != 99999 or name != "pressure"])
    return found


def daily_codes(values: Floats, variable: Variable, step: Step) -> Flags | None:
    """999 is a code in a day's total, though it could be a month's rain."""
    return (values == 999) | (values == 999.9) if variable.sums and step is Step.DAY else None


def impossible(values: Floats, variable: Variable, step: Step) -> Flags:
    low, high = variable.bounds(step)
    return (values < low) | (values > high)


def false_zeros(values: Floats, variable: Variable, context: Floats | None = None) -> Flags:
    """Zeros that stand for no reading: any humidity of 0, and 0 °C at a site that is never near freezing.

    `context` is more of the site's record, for judging a few values.
    """
    zeros = values == 0
    if variable.name.startswith("humidity") or not zeros.any():
        return zeros
    record = values if context is None else np.concatenate([context, values])
    others = record[(record != 0) & ~np.isnan(record)]
    return zeros & (variable.unit == "°C" and len(others) > 0 and np.quantile(others, 0.01) > FROST_FREE)
