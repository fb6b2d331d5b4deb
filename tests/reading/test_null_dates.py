"""The date that databases write for none."""

import pytest

import dasarian


@pytest.mark.parametrize(("pattern", "null"), [("2020-01-{}", "0001-01-01"), ("{}/01/2020", "01/01/0001")])
def test_the_year_one_is_not_2001(tmp_path, pattern, null):
    rows = [f"{pattern.format(day)},{day % 7}" for day in range(10, 32)]
    (file := tmp_path / "gauge.csv").write_text("\n".join(["date,rain", *rows[:9], f"{null},5", *rows[9:]]))
    assert str(dasarian.read(file).to_pandas()["date"].min().date()) == "2020-01-10"
