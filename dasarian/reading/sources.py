"""The names that any table may use, and what can be known of a source. Names are compared as `plain` makes them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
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


def roles_by_name(**spellings: str) -> dict[str, str]:
    return {name: role for role, names in spellings.items() for name in names.split()}


def _either_order(words: str, qualifiers: str) -> str:
    return " ".join(f"{word}{other} {other}{word}" for word in words.split() for other in qualifiers.split())


_TEMPERATURE = "t temp temperature airtemp airtemperature temperature2m suhu suhuudara temperatur temperatura tmp"
_HUMIDITY = "rh hum humidity relativehumidity relativehumidity2m kelembaban kelembapan kelembabanudara kelembapanudara"
_HUMIDITY += " rhum umidade umidaderelativa humedad humedadrelativa humidite humiditerelative"
_WIND = "wind windspeed ws kecepatanangin angin"
_RAIN = (
    "rain rainfall precip precipitation hujan curahhujan chuva precipitacao lluvia precipitacion pluie precipitations"
)
_MEAN = "avg ave average mean rata ratarata media moyenne"
_TOTAL = "total sum jumlah daily monthly amount harian bulanan"
_MAX = "max maximum maks maksimum terbesar tertinggi hi high maxima maximale"
_MIN = "min minimum terendah low minima minimale"

COMMON_NAMES = {plain(role): role for role in ROLES if role != "ignore"} | roles_by_name(
    date="dates datetime timestamp dateandtime tanggal tgl obsdate observationdate localdate tanggalwaktu "
    "systemtimestart validtime fecha",
    time="hour hr jam waktu localtime hora heure",
    year="yr yyyy tahun thn ano anio annee",
    month="mo mon bulan bln mes mois monthval monthabbr",
    day="dy dd hari dia jour dayinmonth dayofmonth",
    dasarian="dekad das dasarianke",
    minute="menit",
    day_of_year="doy julianday",
    site="station stationname sitename name location gauge "
    "stasiun namastasiun pos namapos poshujan namaposhujan lokasi estacao estacion posto",
    site_id="stationid stationcode sitecode idwmo wmoid idstasiun kodestasiun idpos",
    latitude="lat lintang latitud",
    longitude="lon long lng bujur longitud",
    elevation="elev altitude alt elevasi ketinggian altitud",
    variable="parameter element variabel unsur",
    value="values nilai valor valeur",
    unit="units satuan",
    rain=f"{_RAIN} rr ch prcp ppt pr prec {_either_order(_RAIN, _TOTAL)}",
    temperature=f"{_TEMPERATURE.removeprefix('t ')} tas t2m tmpmn {_either_order(_TEMPERATURE, _MEAN)}",
    temperature_min=f"tn tasmin {_either_order(_TEMPERATURE, _MIN)}",
    temperature_max=f"tx tasmax {_either_order(_TEMPERATURE, _MAX)}",
    dew_point="dewpt dewpoint2m dewpointtemperature tdew titikembun d2m",
    humidity=f"{_HUMIDITY} hurs {_either_order(_HUMIDITY, _MEAN)}",
    humidity_max=_either_order(_HUMIDITY, f"{_MAX} morning am pagi"),
    humidity_min=_either_order(_HUMIDITY, f"{_MIN} afternoon pm siang"),
    wind_speed=f"{_WIND} ffavg sfcwind {_either_order(_WIND, _MEAN)}",
    wind_gust=f"gust ffx {_either_order(_WIND, _MAX)}",
    sunshine="ss ssh sunh sunhrs sunshn bss lpm sun sunhours sunshinehours sunshineduration "
    "matahari penyinaran penyinaranmatahari "
    "lamapenyinaran lamapenyinaranmatahari lamanyapenyinaranmatahari",
    pressure="barometer airpressure surfacepressure tekanan tekananudara",
    solar_radiation="solarrad radiasimatahari srad rsds shortwaveradiation shortwaveradiationsum globalradiation",
    evaporation="evap penguapan evappn evappn1",
    river_flow="flow discharge streamflow riverdischarge debit debitsungai",
    cooling_degree_days="cooldd cooldegreeday cooldegreedays",
    ignore="no nomor index",
)
CF_NAMES = roles_by_name(
    rain="precipitation_amount precipitation_flux lwe_thickness_of_precipitation_amount lwe_precipitation_rate "
    "rainfall_amount thickness_of_rainfall_amount",
    temperature="air_temperature",
    dew_point="dew_point_temperature",
    humidity="relative_humidity",
    wind_speed="wind_speed",
    pressure="surface_air_pressure",
    solar_radiation="surface_downwelling_shortwave_flux_in_air",
)
ERA5_NAMES = roles_by_name(
    rain="tp", temperature_max="mx2t", temperature_min="mn2t", wind_speed="si10", pressure="sp", solar_radiation="ssrd"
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
# With Portuguese, Spanish and French. Some, such as `out` and `mars`, are months only where a month is expected.
ALL_MONTHS = MONTHS | {
    name: number
    for number, names in enumerate(
        (
            "janeiro enero ene janvier janv", "fevereiro fev febrero fevrier fevr", "marco marzo mars",
            "abril abr avril avr", "maio mai mayo", "junho junio juin", "julho julio juillet juil", "agosto ago aout",
            "setembro set septiembre setiembre septembre", "outubro out octubre octobre",
            "novembro noviembre novembre", "dezembro dez diciembre dic decembre",
        ),
        start=1,
    )
    for name in names.split()
}  # fmt: skip
# What follows the name of a coordinate that is written without a sign.
HEMISPHERES = roles_by_name(
    s="s ls south selatan sul sur sud", w="w bb west barat oeste ouest", n="n lu north utara", e="e bt east timur"
)
MISSING_WORDS = frozenset(("na", "nan", "null", "none", "missing", "m", "x", "nd", "nodata", "kosong", "rusak"))
# Beside the columns of sites, these are not sites.
SUMMARY_NAMES = frozenset(f"{_MEAN} {_MAX} min minimum total sum jumlah rerata".split())
# Where no column names the site and dates repeat, one of these tells the rows apart.
AREA_NAMES = roles_by_name(
    site="state province region district city town village provinsi kabupaten kota kabupatenkota kecamatan desa"
)
TRACE_WORDS = frozenset(("t", "tr", "trace", "ttu", "nil", "nihil"))
UNIT_SYSTEMS = {
    "metric": {"°C": "°C", "mm": "mm", "mm/h": "mm/h", "m/s": "m/s", "hPa": "hPa"},
    "us": {"°C": "°F", "mm": "in", "mm/h": "in/h", "m/s": "mph", "hPa": "inHg"},
}


@dataclass(frozen=True)
class Flagging:
    """A reading is no good if its flag matches `bad`. In the flag column's `names`, `{}` is the reading's column."""

    names: tuple[str, ...]
    bad: str
    variable: str | None = None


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
    flags: Flagging | None = None
    # Of rows with one site and date, the one with the highest number in this column stands.
    revision: str | None = None
    # Columns that are used only where no other has their variable.
    second_best: tuple[str, ...] = ()
    # Whether the title has a row of names, such as LAT and LONG, above a row of their values.
    coordinates_above: bool = False
    # The steps in which the instrument counts, by our unit. They show the unit of its exports.
    resolution: Mapping[str, float] = field(default_factory=dict)

    def role(self, name: str) -> str | None:
        return self.names.get(name) or COMMON_NAMES.get(name)


PLAIN_TABLE = Source("a plain table")
INDEX_HEADINGS = {name: re.compile(index.heading) for name, index in INDICES.items()}
# Each season of NOAA's ONI table, and how many months after January its last month lies.
ONI_SEASONS = {"djfmamjjasondj"[first : first + 3]: first + 1 for first in range(12)}
