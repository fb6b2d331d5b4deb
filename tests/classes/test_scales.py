import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dasarian.classes import oldeman, scales, spi

MONTHS = st.lists(st.sampled_from([0, 99.9, 100, 200, 200.1, 500]), min_size=12, max_size=12)
SPI_RAIN = [0, 0, 12, 25, 31, 44, 52, 60, 68, 75, 83, 91, 104, 118, 127, 140, 163, 188, 221, 305]


@pytest.mark.parametrize(
    ("scale", "labels"),
    [
        (scales.OLDEMAN_MONTH, {99.99: "dry", 100: "humid", 200: "humid", 200.01: "wet"}),
        (scales.OLDEMAN_MONTH, {sum([0.1] * 1000): "humid", 200 + 1e-13: "humid"}),
        (scales.MOHR_MONTH, {59.9: "dry", 60: "moist", 100: "moist", 100.1: "wet"}),
        (scales.BMKG_MONTH, {0: "low", 100: "low", 101: "medium", 300: "medium", 500: "high", 501: "very_high"}),
        (scales.BMKG_DASARIAN, {49.9: "low", 50: "medium", 150: "medium", 300: "high", 301: "very_high"}),
        (scales.SIFAT_HUJAN, {84.9: "below_normal", 85: "normal", 115: "normal", 115.1: "above_normal"}),
        (scales.IMD, {-100: "no_rain", -99: "large_deficient", -60: "large_deficient", -59: "deficient"}),
        (scales.IMD, {-20: "deficient", -19: "normal", 19: "normal", 20: "excess", 59: "excess", 60: "large_excess"}),
        (scales.SPI, {-2: "extremely_dry", -1.5: "severely_dry", -1: "moderately_dry", -0.99: "near_normal"}),
        (scales.SPI, {0.99: "near_normal", 1: "moderately_wet", 1.5: "very_wet", 2: "extremely_wet"}),
        (scales.SCHMIDT_FERGUSON, {0: "A", 0.143: "B", 1 / 3: "C", 0.6: "D", 1: "E", 1.67: "F", 3: "G", 7: "H"}),
        (scales.TEMPERATURE, {11: "cold", 11.1: "cool", 17.1: "temperate", 22: "tropical", 26.3: "tropical"}),
        (scales.HUMIDITY, {39.9: "dry", 40: "moderate", 60: "moderate", 60.1: "humid"}),
        (
            scales.BEAUFORT,
            {0.2: "calm", 1.5: "light_air", 1.58: "light_breeze", 10.8: "strong_breeze", 33: "hurricane"},
        ),
    ],
)
def test_edges(scale, labels):
    assert {value: scale.label(value) for value in labels} == labels


@pytest.mark.parametrize(
    ("rain", "zone"),
    [
        ([250] * 12, "A1"),
        ([150] * 12, "E1"),
        ([50] * 12, "E5"),
        ([250] * 7 + [50] * 5, "B3"),
        ([250] * 5 + [50] * 7, "C4"),
        ([250, 250, 150, 250, 250, 50, 150, 50, 150, 50, 150, 250], "D1"),
    ],
)
def test_oldeman_zone(rain, zone):
    assert oldeman.zone(np.array(rain)) == zone


@given(MONTHS, st.integers(0, 11))
def test_runs_are_those_of_the_circle_wherever_the_year_starts(rain, shift):
    def longest(flags):
        return min(max(map(len, ("".join("x" if flag else " " for flag in flags) * 2).split()), default=0), 12)

    expected = longest(mm > 200 for mm in rain), longest(mm < 100 for mm in rain)
    assert oldeman.runs(np.roll(rain, shift)) == expected


def test_every_possible_zone_has_advice():
    years = ([250] * wet + [50] * dry + [150] * (12 - wet - dry) for wet in range(13) for dry in range(13 - wet))
    zones = {oldeman.zone(np.array(year)) for year in years}
    assert len(zones) == 18
    assert zones == oldeman.ADVICE.keys()


def test_spi_matches_the_climate_indices_package():
    fitted = spi.calibrate(np.array(SPI_RAIN, dtype=float)[:, None])
    assert (fitted.shape[0], fitted.scale[0]) == pytest.approx((2.010092, 52.706278))
    index = fitted.index(np.array([[0], [12], [83], [305]]))[:, 0]
    assert index == pytest.approx([-1.281552, -1.177067, 0.043502, 2.074332], abs=1e-6)


@pytest.mark.parametrize("dry_share", [0, 0.1, 0.4])
def test_totals_counted_between_the_edges_of_spi_have_the_classes_of_their_indexes(dry_share):
    generator = np.random.default_rng(0)
    rain = generator.gamma(2, [20, 90], (500, 2)) * (generator.random((500, 2)) >= dry_share)
    fitted = spi.calibrate(rain)
    labels = [[scales.SPI.label(each) for each in month] for month in fitted.index(rain).T]
    expected = [[month.count(label) for label in scales.SPI.labels] for month in labels]
    assert scales.class_counts(rain.T, fitted.totals_at(scales.SPI.edges)) == expected


@given(st.floats(0.8, 20), st.floats(1, 200))
def test_spi_of_gamma_rain_is_standard_normal(shape, scale):
    levels = (np.arange(400) + 0.5) / 400
    rain = stats.gamma.ppf(levels, shape, scale=scale)[:, None]
    assert spi.calibrate(rain).index(rain)[20:-20, 0] == pytest.approx(stats.norm.ppf(levels[20:-20]), abs=0.04)
