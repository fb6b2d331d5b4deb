"""The catalogue, and the sentences that are built from it."""

import re
from datetime import datetime
from importlib.resources import files
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.classes.oldeman import ADVICE
from dasarian.core import periods
from dasarian.core.catalogue import catalogue
from dasarian.core.language import Language
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.core.wording import Wording
from dasarian.crops.catalog import CROPS
from dasarian.jobs.age import age_in_words
from dasarian.jobs.skill import in_words
from dasarian.quality.findings import Kind
from dasarian.report.formats import file_name
from dasarian.report.plot import round_ticks
from dasarian.verification.skill import Skill

ENGLISH, INDONESIAN = map(Wording, Language)
DECEMBER_III = periods.parse_period(Step.DASARIAN, "2025-12-21")
SIZES = (0.212, 0.04, 0.004, 0.02)


def test_the_catalogue_has_every_name_and_every_key_that_the_code_spells_out():
    keys = {f"variable.{name}" for name in VARIABLES} | {f"note.{kind}" for kind in get_args(Kind)}
    keys |= {f"advice.{each}" for each in ADVICE.values()}
    folders = (files("service") / "page", files("dasarian.report"), files("dasarian.report.sections"))
    code = "".join(
        each.read_text(encoding="utf-8") for folder in folders for each in folder.iterdir() if each.is_file()
    )
    keys |= set(re.findall(r"""(?:\bt\(|data-text=|data-label=)["'](\w+\.\w+)["']""", code))
    known = catalogue(Language.ENGLISH)
    assert keys - known.keys() == set()
    assert {key.removeprefix("crop.") for key in known if key.startswith("crop.")} == set(CROPS)


def test_numbers_and_dates_follow_the_language():
    assert (ENGLISH.number(-1234.56), INDONESIAN.number(-1234.56)) == ("−1,234.6", "−1.234,6")
    assert INDONESIAN.dasarian("2026-08-31").split() == ["Agu", "III", "2026"]
    assert [ENGLISH.chance(share) for share in (0, 0.254, 1)] == ["<1%", "25%", ">99%"]


def words(verdicts, missed=0, interval=(0, 1), family="outlook"):
    ranges = [(1, 3), (4, 9), (10, 18), (19, 36)]
    values = [{"better": size, "worse": -size}.get(verdict) for verdict, size in zip(verdicts, SIZES, strict=True)]
    by_lead = [
        {"leads": leads, "verdict": verdict, "value": value, "interval": None}
        for leads, verdict, value in zip(ranges, verdicts, values, strict=True)
    ]
    skill = Skill.of(
        {
            "leads": (1, 36),
            "verdict": verdicts[2],
            "value": values[2] or 0,
            "interval": interval,
            "by_lead": by_lead,
            "cases": 9,
        }
    )
    text = in_words(skill, family, Step.DASARIAN, DECEMBER_III, DECEMBER_III + 1 + missed)
    return " ".join(text.split())


def test_skill_is_said_by_date_and_counts_from_the_last_observation():
    early = ["better", "better", "no better", "undefined"]
    assert "is 4–21% more accurate up to Mar III 2026, then not clearly more accurate up to Dec III 2026" in words(
        early
    )
    assert "is 4% more accurate up to Mar III 2026" in words(early, missed=8)
    assert "is not clearly more accurate up to Dec III 2026." in words(early, missed=9)
    assert "too old" in words(["better"] * 4, missed=36)
    assert "all the way" in words(["better"] * 4)
    assert "all the way" not in words(["better"] * 4, missed=1)
    assert "was 0.4% less accurate" in words(["worse"] * 4)
    assert "too short" in words(early, interval=None)
    assert "This is climatology" in words(early, family="climatology")


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("2026-01-01", "up to date"),
        ("2026-01-13", "12 days ago"),
        ("2027-07-01", "18 months ago"),
        ("2032-01-01", "6 years ago"),
    ],
)
def test_the_age_counts_from_the_end_of_the_last_period(now, expected):
    said = age_in_words(Step.DASARIAN, DECEMBER_III, datetime.fromisoformat(now))
    assert "31 Dec 2025" in said
    assert expected in said


@given(st.text())
def test_any_name_gives_a_plain_file_name(name):
    assert re.fullmatch(r"dasarian-[a-z0-9-]{10,71}\.csv", file_name(name, "2026-01-01T07:00", "csv"))


@given(st.lists(st.floats(-1e5, 1e5).map(lambda value: round(value, 4)), min_size=1))
def test_an_axis_holds_its_values_with_a_few_distinct_labels(values):
    ticks, decimals = round_ticks(values)
    assert ticks[0] - 1e-9 <= min(values) <= max(values) <= ticks[-1] + 1e-9
    assert 2 <= len({ENGLISH.number(tick, decimals) for tick in ticks}) == len(ticks) <= 8
