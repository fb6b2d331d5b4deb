import numpy as np
from scipy.signal import lfilter

from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import family_named

OUTLOOK, MONTHS = family_named("outlook"), 600


def forecasts(tie):
    """With and without the Atlantic, which ends far warmer in the north, at a site with this tie to it."""
    random = np.random.default_rng(4)
    oceans = 0.4 * lfilter([0.45], [1, -0.9], random.standard_normal((4, MONTHS)))
    oceans[2, -4:], oceans[3, -4:] = 0.9, -0.9
    rain = 100 * np.exp(0.4 * random.standard_normal(MONTHS) + tie * (oceans[3] - oceans[2]))
    for names in (("nino34", "dmi", "tna", "tsa"), ("nino34", "dmi")):
        indices = {name: Series("ocean", name, Step.MONTH, 0, row) for name, row in zip(names, oceans, strict=False)}
        panel = Panel.of([Series("a", "rain", Step.MONTH, 0, rain)], indices=indices)
        fitted = OUTLOOK.fit_checked(panel)
        yield fitted["indices"], OUTLOOK.forecast(fitted, panel, 12)[0]


def test_the_atlantic_counts_where_rain_follows_it():
    (names, ours), (_, plain) = forecasts(0.5)
    assert "tna" in names
    assert ours.mean()[:3].sum() < min(0.9 * plain.mean()[:3].sum(), 220)


def test_elsewhere_it_changes_nothing():
    (names, ours), (_, plain) = forecasts(0)
    assert names == ["dmi", "nino34"]
    np.testing.assert_allclose(ours.paths, plain.paths)
