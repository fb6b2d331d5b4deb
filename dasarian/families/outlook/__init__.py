"""The default model: a smoothed climatology, shifted by recent anomalies and by the state of the oceans."""

from dasarian.core.messages import Message
from dasarian.core.paths import Forecast
from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families import climatology, old_hours
from dasarian.families.family import Family, Fitted, NoOptions
from dasarian.families.outlook import hourly, seasonal
from dasarian.families.outlook.fitting import fit_all
from dasarian.families.outlook.replay import AllOrigins


def fit(panel: Panel, options: NoOptions) -> Fitted:
    (series,) = panel.series
    if panel.step is not Step.HOUR:
        return fit_all([series], panel.until(panel.end).indices)[0]
    return (
        climatology.fit(panel, options)
        if hourly.mostly_zeros(series)
        else hourly.fit(old_hours.without_stray_hours(series))
    )


def forecast(fitted: Fitted, panel: Panel, horizon: int) -> list[Forecast]:
    (series,) = panel.series
    if panel.step is not Step.HOUR:
        return [seasonal.forecast(fitted, series, panel.indices, horizon)]
    if hourly.mostly_zeros(series) or old_hours.are_old(series):
        return climatology.forecast(fitted, panel, horizon)
    return [hourly.forecast(fitted, series, horizon)]


FAMILY = Family(
    name="outlook",
    summary=Message("method.outlook"),
    fit=fit,
    forecast=forecast,
    minimum_history={Step.HOUR: 14 * 24, Step.DASARIAN: 2 * 36, Step.MONTH: 2 * 12},
    fits_in_request=True,
    borrows=True,
    fitter=AllOrigins,
)
