"""A forecast by month as one by dasarian, so that a monthly record can be planned from."""

from dasarian.core.arrays import Floats
from dasarian.core.paths import Forecast
from dasarian.core.series import Series, Site
from dasarian.core.steps import Step
from dasarian.daily.site import site_days
from dasarian.daily.span import Span, span_of


def by_dasarian(record: Series, forecast: Forecast) -> tuple[Series, Forecast]:
    """Rain is summed from generic days, since an even split would hide the dry spells that fail a crop.

    `record` only sets the soil's first moisture, so its months are spread evenly.
    """
    key, values, paths = record.key, record.values.repeat(3), forecast.paths.repeat(3, axis=1)
    thirds = span_of(Step.DASARIAN, 3 * forecast.start, 3 * forecast.horizon)
    if forecast.variable.sums:
        values *= _shares(Span(Step.DASARIAN, 3 * record.start, len(values)))
        paths *= _shares(thirds)
    if key.variable == "rain":
        months = span_of(Step.MONTH, forecast.start, forecast.horizon)
        rain = site_days(Site(key.site), months, {"rain": forecast.paths.T}, lambda _: None)["rain"]
        paths = thirds.sums(rain.values).T.astype(float)
    return (
        Series(*key, Step.DASARIAN, 3 * record.start, values),
        Forecast.from_paths(key, Step.DASARIAN, 3 * forecast.start, paths),
    )


def _shares(thirds: Span) -> Floats:
    """Of its month's days that each dasarian has."""
    return thirds.lengths / thirds.lengths.reshape(-1, 3).sum(axis=1).repeat(3)
