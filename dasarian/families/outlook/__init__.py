"""The default model: a smoothed climatology, shifted by recent anomalies and by the state of the oceans."""

from dasarian.families.family import Family, Fitted, NoOptions
from dasarian.families.outlook import hourly, seasonal
from dasarian.paths import Forecast
from dasarian.series import Panel
from dasarian.steps import Step


def fit(panel: Panel, options: NoOptions) -> Fitted:
    (series,) = panel.series
    return hourly.fit(series) if panel.step is Step.HOUR else seasonal.fit(series, panel.indices)


def forecast(fitted: Fitted, panel: Panel, horizon: int) -> list[Forecast]:
    (series,) = panel.series
    if panel.step is Step.HOUR:
        return [hourly.forecast(fitted, series, horizon)]
    return [seasonal.forecast(fitted, series, panel.indices, horizon)]


FAMILY = Family(
    name="outlook",
    summary="Smoothed climatology, shifted by recent anomalies and the ocean indices.",
    fit=fit,
    forecast=forecast,
    minimum_history={Step.HOUR: 14 * 24, Step.DASARIAN: 2 * 36, Step.MONTH: 2 * 12},
    fits_in_request=True,
)
