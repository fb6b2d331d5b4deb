"""What we know of each source, as data: column names, units and codes. Names are compared as `plain` makes them."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from dasarian.core.indices import INDICES
from dasarian.core.variables import VARIABLES

TIME_ROLES = ("date", "time", "year", "month", "day", "dasarian", "day_of_year", "minute")
PLACE_ROLES = ("latitude", "longitude", "elevation", "utc_offset")
ROLES = (*VARIABLES, *TIME_ROLES, "site", "site_id", *PLACE_ROLES, "variable", "value", "unit", "ignore")


@lru_cache(maxsize=8192)
def plain(name: str) -> str:
    """Letters and digits only, without case or accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name.casefold()))


def _names(**spellings: str) -> dict[str, str]:
    return {name: role for role, names in spellings.items() for name in names.split()}


def _either_order(words: str, qualifiers: str) -> str:
    return " ".join(f"{word}{other} {other}{word}" for word in words.split() for other in qualifiers.split())


_TEMPERATURE = "t temp temperature airtemp airtemperature temperature2m suhu suhuudara temperatur"
_HUMIDITY = "rh hum humidity relativehumidity relativehumidity2m kelembaban kelembapan kelembabanudara kelembapanudara"
_WIND = "wind windspeed ws kecepatanangin angin"
_RAIN = "rain rainfall precip precipitation hujan curahhujan"
_MEAN = "avg ave average mean rata ratarata"
_TOTAL = "total sum jumlah daily monthly amount harian bulanan"
_MAX = "max maximum maks maksimum terbesar tertinggi hi high"

COMMON_NAMES = {plain(role): role for role in ROLES if role != "ignore"} | _names(
    date="dates datetime timestamp dateandtime tanggal tgl obsdate observationdate localdate tanggalwaktu "
    "systemtimestart",
    time="hour hr jam waktu localtime",
    year="yr yyyy tahun thn",
    month="mo mon bulan bln",
    day="dy dd hari",
    dasarian="dekad das dasarianke",
    minute="menit",
    day_of_year="doy julianday",
    site="station stationname sitename name location gauge "
    "stasiun namastasiun pos namapos poshujan namaposhujan lokasi",
    site_id="stationid stationcode sitecode idwmo wmoid idstasiun kodestasiun idpos",
    latitude="lat lintang",
    longitude="lon long lng bujur",
    elevation="elev altitude alt elevasi ketinggian",
    variable="parameter element variabel unsur",
    value="values nilai",
    unit="units satuan",
    rain=f"{_RAIN} rr ch prcp ppt pr prec {_either_order(_RAIN, _TOTAL)}",
    temperature=f"{_TEMPERATURE.removeprefix('t ')} tas t2m {_either_order(_TEMPERATURE, _MEAN)}",
    temperature_min=f"tn tasmin {_either_order(_TEMPERATURE, 'min minimum terendah low')}",
    temperature_max=f"tx tasmax {_either_order(_TEMPERATURE, _MAX)}",
    dew_point="dewpt dewpoint2m dewpointtemperature tdew titikembun",
    humidity=f"{_HUMIDITY} hurs {_either_order(_HUMIDITY, _MEAN)}",
    wind_speed=f"{_WIND} ffavg sfcwind {_either_order(_WIND, _MEAN)}",
    wind_gust=f"gust ffx {_either_order(_WIND, _MAX)}",
    sunshine="ss ssh bss lpm sun sunhours sunshinehours sunshineduration matahari penyinaran penyinaranmatahari "
    "lamapenyinaran lamapenyinaranmatahari lamanyapenyinaranmatahari",
    pressure="barometer airpressure surfacepressure tekanan tekananudara",
    solar_radiation="solarrad radiasimatahari",
    evaporation="evap penguapan",
    cooling_degree_days="cooldd cooldegreeday cooldegreedays",
    ignore="no nomor index",
)
CF_NAMES = _names(
    rain="precipitation_amount precipitation_flux lwe_thickness_of_precipitation_amount lwe_precipitation_rate "
    "rainfall_amount thickness_of_rainfall_amount",
    temperature="air_temperature",
    dew_point="dew_point_temperature",
    humidity="relative_humidity",
    wind_speed="wind_speed",
    pressure="surface_air_pressure",
)
MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "jan january januari", "feb february februari peb pebruari", "mar march maret mrt", "apr april",
            "may mei", "jun june juni", "jul july juli", "aug august agustus agu ags agt agst agus",
            "sep sept september", "oct october okt oktober", "nov november nop nopember", "dec december des desember",
        ),
        start=1,
    )
    for name in names.split()
}  # fmt: skip
MISSING_WORDS = frozenset(("na", "nan", "null", "none", "missing", "m", "x", "nd", "nodata", "kosong", "rusak"))
# Beside the columns of sites, these are not sites.
SUMMARY_NAMES = frozenset(f"{_MEAN} {_MAX} min minimum total sum jumlah rerata".split())
# Where no column names the site and dates repeat, one of these tells the rows apart.
AREA_NAMES = _names(
    site="state province region district city town village provinsi kabupaten kota kabupatenkota kecamatan desa"
)
TRACE_WORDS = frozenset(("t", "tr", "trace", "ttu", "nil", "nihil"))
UNIT_SYSTEMS = {
    "metric": {"°C": "°C", "mm": "mm", "mm/h": "mm/h", "m/s": "m/s", "hPa": "hPa"},
    "us": {"°C": "°F", "mm": "in", "mm/h": "in/h", "m/s": "mph", "hPa": "inHg"},
}


@dataclass(frozen=True, eq=False)
class Source:
    """A table comes from this source if its header has every name of one of the `signatures`.

    `unstated` says what holds for a unit that the file does not give: it is ours by the source's own rule (`fixed`),
    ours unless the values contradict it (`usual`), or whatever was `chosen` at export.
    """

    name: str
    signatures: tuple[str, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    unstated: Literal["fixed", "usual", "chosen"] = "usual"
    units: Mapping[str, str] = field(default_factory=dict)
    # The name of a period's total rain, in mm whatever its legend says. It replaces the table's other rain.
    rain_total: str | None = None
    # Whether whole numbers may count tenths.
    tenths: bool = False
    variable: str | None = None
    date_order: str | None = None
    trace_code: float | None = None
    missing_codes: tuple[float, ...] = ()
    blank_rain_is_dry: bool = False
    titled_by_site: bool = False
    wind_height: float | None = None
    # The steps in which the instrument counts, by our unit. They show the unit of its exports.
    resolution: Mapping[str, float] = field(default_factory=dict)

    def role(self, name: str) -> str | None:
        return self.names.get(name) or COMMON_NAMES.get(name)


PLAIN_TABLE = Source("a plain table")
_POWER = Source(
    "NASA POWER",
    ("ws2m",),
    _names(
        month="mm",
        rain="prectotcorr prectot prectotcorrsum",
        temperature_min="t2mmin",
        temperature_max="t2mmax",
        dew_point="t2mdew",
        humidity="rh2m",
        wind_speed="ws2m",
        pressure="ps",
        solar_radiation="allskysfcswdwn",
    ),
    units={"pressure": "kPa"},
    rain_total="prectotcorrsum",
    wind_height=2,
)
SOURCES = (
    Source(
        "BMKG",
        (*(f"tanggal {name}" for name in ("rr", "tavg", "tn", "tx", "rhavg", "ss", "ffavg")), "rr tavg", "rr rhavg"),
        unstated="fixed",
        date_order="dmy",
        trace_code=8888,
        blank_rain_is_dry=True,
    ),
    Source(
        "BMKG, with its columns' full names",
        tuple(f"tanggal curahhujan {name}ratarata" for name in ("suhu", "temperatur", "kelembaban", "kelembapan")),
        date_order="dmy",
        trace_code=8888,
        blank_rain_is_dry=True,
    ),
    Source(
        "a table in Indonesian",
        ("tanggal", "tgl", "tahun", "curahhujan", "hujan", "rr"),
        date_order="dmy",
        trace_code=8888,
    ),
    Source(
        "Davis WeatherLink",
        ("tempout", "outhum", "arcint", "windrun", "thwindex", "insidetemp", "highrainrate"),
        _names(temperature="tempout", humidity="outhum", wind_gust="hispeed", pressure="bar", rain_rate="highrainrate"),
        unstated="chosen",
        titled_by_site=True,
        resolution={"m/s": 0.44704, "mm": 0.2},
    ),
    Source(
        "IMD",
        ("subdivision year", "sdname year", "year drf01"),
        _names(site="subdivision sdname", site_id="index", month="mn"),
        unstated="fixed",
        variable="rain",
    ),
    Source(
        "IMD, a station's days",
        ("year mn dt",),
        _names(site_id="index", month="mn", day="dt", rain="rf", temperature_min="min", temperature_max="max"),
    ),
    replace(_POWER, signatures=("parameter year ann",), units={**_POWER.units, "rain": "mm/day"}),
    _POWER,
    replace(
        _POWER,
        signatures=("prectotcorr", "rh2m", "ws10m", "t2mmax year", "t2m year", "allskysfcswdwn"),
        names={**_POWER.names, "ws10m": "wind_speed"},
        wind_height=None,
    ),
    Source(
        "NOAA's Global Summary of the Day",
        ("dewp wdsp",),
        _names(site_id="station", temperature_min="min", temperature_max="max", dew_point="dewp", wind_speed="wdsp"),
        unstated="fixed",
        units={"rain": "in", "wind_speed": "knots", "wind_gust": "knots"}
        | dict.fromkeys(("temperature", "temperature_min", "temperature_max", "dew_point"), "°F"),
        missing_codes=(99.99, 999.9),
    ),
    Source(
        "NOAA",
        (
            *("station date prcp", "name date prcp", "date snwd", "date awnd", "element datavalue", "datatype value"),
            *(f"station name date {one}" for one in ("tmax", "tmin", "tavg")),
        ),
        _names(site_id="station id", variable="datatype", value="datavalue", wind_speed="awnd", sunshine="tsun"),
        unstated="chosen",
        units={"sunshine": "min/day"},
        tenths=True,
    ),
    Source(
        "CHIRPS",
        ("rfh",),
        _names(rain="rfh", site="adm2id admid", site_id="adm2pcode pcode"),
        unstated="fixed",
    ),
    Source(
        "INMET",
        ("precipitacaototalhorario", "temperaturadoarbulbosecohoraria"),
        _names(
            date="data",
            time="hora",
            site="estacao",
            rain="precipitacaototalhorario",
            temperature="temperaturadoarbulbosecohoraria",
            temperature_min="temperaturaminimanahoraantaut",
            temperature_max="temperaturamaximanahoraantaut",
            dew_point="temperaturadopontodeorvalho",
            humidity="umidaderelativadoarhoraria",
            wind_speed="ventovelocidadehoraria",
            wind_gust="ventorajadamaxima",
            pressure="pressaoatmosfericaaoniveldaestacaohoraria",
        ),
        date_order="dmy",
    ),
)


INDEX_HEADINGS = {name: re.compile(index.heading) for name, index in INDICES.items()}
# Each season of NOAA's ONI table, and how many months after January its last month lies.
ONI_SEASONS = {"djfmamjjasondj"[first : first + 3]: first + 1 for first in range(12)}


def source_of(names: Collection[str]) -> Source:
    for source in SOURCES:
        if any(all(name in names for name in signature.split()) for signature in source.signatures):
            return source
    return PLAIN_TABLE
