"""Publishers' formats, each as a small table of our own."""

import os
import subprocess
import sys

import pytest

import dasarian
from dasarian.core.errors import InputError
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.quality.findings import UnsettledError
from tests.reading.helpers import by_date, daily, days, table, values_of
from tests.reading.test_questions import asked

DSSAT = """{mark}WEATHER : Tegal Rejo

@ INSI      LAT     LONG  ELEV   TAV   AMP REFHT WNDHT
  TGRJ   -7.250  110.500   -99  26.0   2.0   2.0   3.0
{date}  SRAD  TMAX  TMIN  RAIN  WIND
{century}99365  21.6  31.0  22.0  12.5 172.8
{next}00001  10.8  30.0  21.5 -99.0  86.4
"""
APSIM = """[weather.met.weather]
!station name = Tegal Rejo
latitude = -7.25 (DECIMAL DEGREES)
longitude = 110.5 (DECIMAL DEGREES)
tav = 26.0 (oC) ! annual average ambient temperature
amp = 2.0 (oC)

year  day radn  maxt   mint  rain
 ()   () (MJ/m^2) (oC)  (oC)  (mm)
1999  365 21.6  31.0   22.0  12.5
2000    1 10.8  30.0   21.5
"""


@pytest.mark.parametrize(
    "text",
    [
        DSSAT.format(mark="*", date="@DATE", century="", next=""),
        DSSAT.format(mark="$", date="@  DATE", century="19", next="20"),
        APSIM,
    ],
    ids=["DSSAT", "DSSAT with centuries", "APSIM"],
)
def test_crop_models_weather_files(read_text, text):
    reading = read_text(text)
    assert by_date(reading) == {"1999-12-31": 12.5, "2000-01-01": None}
    assert (values_of(reading, "solar_radiation"), values_of(reading, "temperature_min")) == ([250, 125], [22, 21.5])
    assert list(reading.sites.values()) == [Site("Tegal Rejo", -7.25, 110.5, wind_height=3 if "WIND" in text else None)]
    assert "WIND" not in text or values_of(reading, "wind_speed") == [2, 1]


def test_noaas_flags(read_text):
    rows = [[1, day, 75, 3, 1.0, flag] for day, flag in zip(days("2020-01-01", 3), "GIH", strict=True)]
    summary = read_text(table(["STATION", "DATE", "DEWP", "WDSP", "PRCP", "PRCP_ATTRIBUTES"], rows))
    assert values_of(summary) == [25.4, None, None]
    wide = 'STATION,DATE,PRCP,PRCP_ATTRIBUTES\nA,2020-01-01,1.5,"T,,7,0700"\nA,2020-01-02,700.5,",G,S"\n'
    long = "ID,DATE,ELEMENT,DATA_VALUE,M_FLAG,Q_FLAG,S_FLAG\nA,20200101,PRCP,1.5,T,,S\nA,20200102,PRCP,700.5,,G,S\n"
    assert [values_of(read_text(text, unit_system="metric")) for text in (wide, long)] == [[1.5, None]] * 2


def test_raw_ghcn_counts_tenths_of_everything(read_text):
    rows = [["A", day, 25 + at, 31 + at, 40 + at] for at, day in enumerate(days("2020-01-01", 6))]
    text = table(["STATION", "DATE", "PRCP", "AWND", "TMAX"], rows)
    tenths = {("units", "rain"): "0.1 mm", ("units", "wind_speed"): "0.1 m/s", ("units", "temperature"): "0.1 °C"}
    assert asked(read_text, text, unit_system="metric") == tenths


@pytest.mark.parametrize("prefix", ["Chuva", "Rain_", "Value"])
def test_days_across_with_a_prefix(read_text, prefix):
    names = [f"{prefix}{day:02}" for day in range(1, 32)]
    rows = [["2020-01-01", *[1] * 31, *[9] * 31], ["2020-02-01", *[2] * 29, None, None, *[9] * 31]]
    text = "// a comment, with commas\n" + table(["date", *names, *(f"{name}Status" for name in names)], rows, ";")
    reading = read_text(text, variable="rain")
    assert (values_of(reading, step=Step.MONTH), list(reading.sites)) == ([31, 58], ["station"])


def test_numbered_gauges_beside_daily_dates_are_sites(read_text):
    assert len(read_text(daily(**{f"G{n}": [1, 2, 3] for n in range(1, 32)}), variable="rain").sites) == 31


def test_anas_flags_and_checked_rows(read_text):
    names = [f"Chuva{day:02}" for day in range(1, 32)]
    header = ["EstacaoCodigo", "NivelConsistencia", "Data", *names, *(f"{name}Status" for name in names)]
    rows = [
        ["007", 1, "01/03/2020", *["9,5"] * 31, *[1] * 31],
        ["007", 2, "01/03/2020", *["1,5"] * 31, 3, 4, *[1] * 29],
    ]
    assert list(by_date(read_text(table(header, rows, ";"))).items())[1:3] == [
        ("2020-03-02", None),
        ("2020-03-03", 1.5),
    ]


LEGEND = "".join(f"# line {n} of the legend, which says what a date and a column hold\n" for n in range(150))


@pytest.mark.parametrize(
    "text",
    [
        LEGEND + "# date,rain\n2020-03-01,1.5\n2020-03-02,0\n",
        LEGEND + "# date      rain\n2020-03-01   1.5\n2020-03-02   0.0\n",
        "date,\train\n2020-03-01,\t1.5\n2020-03-02,\t0\n",
        "Ano;Mês;Dia;Precipitação\n2020;março;1;1,5\n2020;março;2;0\n",
        "Año,Mes,Día,Lluvia (mm)\n2020,3,1,1.5\n2020,3,2,0\n",
        "Année;Mois;Jour;Pluie\n2020;mars;1;1,5\n2020;mars;2;0\n",
        "Data;Chuva\n01/03/2020;1,5\n02/03/2020;0\n",
        "recordedFrom,describedBy,obsDatetime,obsValue\n7,5,2020-03-01 06:00,1.5\n7,5,2020-03-02 06:00,0\n",
        "station_id,element_abbrv,obsDatetime,obsValue\n7,PRECIP,2020-03-01,1.5\n7,PRECIP,2020-03-02,0\n",
        "station,year,month_abbr,day_in_month,doy,rain\na,2020,Mar,1,61,1.5\na,2020,Mar,2,62,0\n",
    ],
)
def test_tables_that_read_as_the_clean_one(read_text, text):
    assert by_date(read_text(text)) == {"2020-03-01": 1.5, "2020-03-02": 0}


def test_a_comment_is_not_asked_about(read_text):
    with pytest.raises(UnsettledError) as error:
        read_text("# " + ",".join(f"word{chr(97 + n % 26) * n}" for n in range(70)) + "\nDatum,Regen\nx,1\n")
    assert [question.key for question in error.value.questions] == ["Datum", "Regen"]


def test_open_meteo(read_text):
    title = "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n-7.5,110.25,95.0,{}\n\n"
    names = "time,rain_sum (mm),precipitation_sum (mm),shortwave_radiation_sum (MJ/m²),wind_speed_10m_mean (km/h)\n"
    reading = read_text(
        title.format("25200,Asia/Jakarta,GMT+7") + names + "2023-01-01,1,3,21.6,7.2\n2023-01-02,0,0,10.8,9\n"
    )
    assert reading.sites["station"] == Site("station", -7.5, 110.25, 95, 7, 10)
    assert [one.values[0] for one in reading.series()] == pytest.approx([3, 2, 250])
    hours = title.format("0,GMT,GMT") + "time,temperature_2m (°C)\n2023-01-01T00:00,25\n2023-01-01T01:00,26\n"
    assert asked(read_text, hours) == {("timezone", None): None}


@pytest.mark.parametrize(
    "names", [("RH1", "RH2"), ("RHMAX", "RHMIN"), ("hum_max", "hum_min"), ("RH morning", "RH afternoon")]
)
def test_a_days_highest_and_lowest_humidity_give_faos_vapour_pressure(read_text, names):
    """FAO-56's example 5: at 18 to 25 °C and 82 to 54 %, it is 1.70 kPa, and so the dew point is 15.0 °C."""

    def et0(**moisture):
        columns = {"rain": 3, "TMPMIN": 18, "TMPMAX": 25, "latitude": -8} | moisture
        data = read_text(daily("2020-01-01", **{name: [value] * 731 for name, value in columns.items()}))
        return dasarian.plan(data, crops=["maize"]).sites[0].et0.total

    assert et0(**dict(zip(names, (82, 54), strict=True))) == pytest.approx(et0(dew_point=15), rel=0.002)


def test_hemispheres_in_labels(read_text):
    title = "Lintang Selatan;07°36'00\"\nBujur Timur;111°12'00\"\n"
    for text in (title + "date;rain\n2020-01-01;1\n", "date,LS,BT,rain\n2020-01-01,7.6,111.2,1\n"):
        site = read_text(text).sites["station"]
        assert (site.latitude, site.longitude) == pytest.approx((-7.6, 111.2))


@pytest.mark.parametrize(
    ("sheets", "sites"),
    [
        (["2019 Stats", "2020 Sats", "final 2021"], ["ngawi"]),
        (["2019 Stats", "2020 Stats"], ["ngawi"]),
        (["Kediri 2019", "Kediri 2020"], ["Kediri"]),
        (["Kediri 2019", "Blitar 2019"], ["Kediri", "Blitar"]),
    ],
)
def test_year_sheets_are_one_site(workbook, sheets, sites):
    path = workbook(
        "ngawi.xlsx", {name: [["Date", "Jan", "Feb", "Mar"], [1, 5, 6, 7], [2, 1, 1, 1]] for name in sheets}
    )
    assert list(dasarian.read(path, variable="rain").sites) == sites


def test_an_empty_column_is_named_as_the_cause(read_text):
    with pytest.raises(InputError, match="every cell under rain is empty"):
        read_text("date,rain\n2024-03-01,\n2024-03-02,\n2024-03-02,\n")


def test_alternative_questions_are_marked(read_text):
    with pytest.raises(UnsettledError) as error:
        read_text(daily(Kediri=[1, 2], Blitar=[3, 4]))
    assert [question.alternative for question in error.value.questions] == ["sites", "variables", "variables"]


def test_a_name_with_an_accent_on_an_ascii_terminal(tmp_path):
    (tmp_path / "a.csv").write_text("site,date,rain\nCeará,2020-01-01,1\n", encoding="utf-8")
    command = [sys.executable, "-c", "from dasarian.cli import main; main()", "read", tmp_path / "a.csv"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=True)
    assert "Ceará".encode() in done.stdout
    assert rb"Cear\xe1" in done.stderr
