"""Daily weather as the files of DSSAT, APSIM or AquaCrop-OSPy: a ZIP archive with a folder a site and a file a path."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from dasarian.core.arrays import Floats, signed_degrees
from dasarian.core.errors import InputError
from dasarian.core.wording import Wording
from dasarian.crops.reference import STANDARD_WIND_HEIGHT
from dasarian.jobs.daily.tables import dates_from
from dasarian.jobs.guidance.stage import scenario_mark
from dasarian.jobs.result import Result
from dasarian.jobs.weather.result import SiteWeather, WeatherResult
from dasarian.report.formats import ascii_text, plain_name

Files = Iterator[tuple[str, str]]
_MISSING = -99
_KM_A_DAY = 86.4  # for each m/s
# DSSAT stops at a day with less radiation, in MJ/m², or whose extremes round to the same figure.
_LEAST_RADIATION, _LEAST_RANGE = 1.0, 0.2
_WIDTH = 76


def write_archive(parts: Iterable[Result], file: BinaryIO, t: Wording) -> None:
    """README.txt names each folder's site, and holds the notes that AquaCrop's format has no place for."""
    folders: set[str] = set()
    listed: list[str] = []
    with ZipFile(file, "w") as archive:

        def add(name: str, text: str) -> None:
            # With no date of its own, so that the same request gives the same bytes.
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, ZIP_DEFLATED, compresslevel=1)

        for result in parts:
            if not isinstance(result, WeatherResult):
                raise InputError("weather.only_archive", "output")
            warnings = result.warnings
            for site in result.sites:
                folder = plain_name(site.site) or "site"
                folders.add(folder := f"{folder}_{len(folders) + 1}" if folder in folders else folder)
                notes = [_origin(result, t), *map(t.say, site.notes)]
                listed += [f"{folder}/: {' '.join(site.site.split())}", *(f"  {each}" for each in notes), ""]
                for name, text in _WRITERS[result.crop_model](site, notes):
                    add(f"{folder}/{name}", text)
        add("README.txt", "\n".join([t("weather.readme"), "", *listed, *map(t.say, warnings), ""]))


def _origin(result: WeatherResult, t: Wording) -> str:
    model = t("weather.of_model", model=result.model, version=result.version) if result.model else ""
    words = t("weather.origin", family=result.family, start=result.start, model=model)
    words += f" {t.say(scenario_mark(result.scenario))}" if result.scenario else ""
    return f"{words} {t('trust.synthetic')}" if result.synthetic else words


def _comments(notes: Sequence[str]) -> str:
    return "".join(f"! {line}\n" for note in notes for line in textwrap.wrap(ascii_text(note), _WIDTH))


def _dates(site: SiteWeather) -> list[date]:
    return list(map(date.fromisoformat, dates_from(site.start, site.days["rain"].shape[1])))


def _tables(dates: Iterable[str], cell: str, columns: Sequence[Floats]) -> Iterator[str]:
    """Each path's rows. One format for the whole table is several times quicker than one for each row."""
    rows = "".join(f"{each}{cell * len(columns)}\n" for each in dates)
    for path in zip(*columns, strict=True):
        yield rows % tuple(np.column_stack(path).ravel().tolist())


def _common(site: SiteWeather) -> list[Floats]:
    """Radiation, the maximum, the minimum and rain."""
    days = site.days
    low = np.minimum(days["temperature_min"], days["temperature_max"] - _LEAST_RANGE)
    return [np.maximum(days["radiation"], _LEAST_RADIATION), days["temperature_max"], low, days["rain"]]


def _dssat(site: SiteWeather, notes: Sequence[str]) -> Files:
    """Each path is a station, P001 and on. A file is named for it, its first year and its number of years."""
    place, dates, days = site.place, _dates(site), site.days
    more = {"RHUM": days["humidity"]} if "humidity" in days else {}
    more |= {"WIND": days["wind_speed"] * _KM_A_DAY} if "wind_speed" in days else {}
    elevation = _MISSING if place.elevation is None else place.elevation
    height = place.wind_height or STANDARD_WIND_HEIGHT if "WIND" in more else _MISSING
    east = signed_degrees(place.longitude or 0)
    station = f"{place.latitude:9.3f}{east:9.3f}{elevation:6.0f}{site.mean_temperature:6.1f}"
    station += f"{site.temperature_amplitude:6.1f}{_MISSING:6.1f}{height:6.1f}"
    title = f"$WEATHER : {' '.join(ascii_text(site.site).split())[:60]}\n{_comments(notes)}\n"
    header = "@  DATE  SRAD  TMAX  TMIN  RAIN" + "".join(f"{name:>6}" for name in more)
    years = f"{dates[0]:%y}{dates[-1].year - dates[0].year + 1:02}"
    # A four-figure value would touch the one before it.
    columns = [np.minimum(each, 999.9) for each in (*_common(site), *more.values())]
    for number, rows in enumerate(_tables((f"{each:%Y%j}" for each in dates), "%6.1f", columns), 1):
        about = f"@ INSI      LAT     LONG  ELEV   TAV   AMP REFHT WNDHT\n  P{number:03}{station}\n"
        yield f"P{number:03}{years}.WTH", f"{title}{about}{header}\n{rows}"


def _apsim(site: SiteWeather, notes: Sequence[str]) -> Files:
    top = (
        f"[weather.met.weather]\n{_comments([site.site, *notes])}"
        f"latitude = {site.place.latitude:.3f} (DECIMAL DEGREES)\n"
        f"longitude = {signed_degrees(site.place.longitude or 0):.3f} (DECIMAL DEGREES)\n"
        f"tav = {site.mean_temperature} (oC)\namp = {site.temperature_amplitude} (oC)\n\n"
        "year  day   radn   maxt   mint   rain\n  ()   () (MJ/m^2) (oC)   (oC)   (mm)\n"
    )
    dates = (f"{each.year}{each.timetuple().tm_yday:5}" for each in _dates(site))
    for number, rows in enumerate(_tables(dates, " %6.1f", _common(site)), 1):
        yield f"path-{number:03}.met", top + rows


def _aquacrop(site: SiteWeather, notes: Sequence[str]) -> Files:
    columns = [site.days[name] for name in ("temperature_min", "temperature_max", "rain", "et0")]
    dates = (f"{each.day}\t{each.month}\t{each.year}" for each in _dates(site))
    for number, rows in enumerate(_tables(dates, "\t%.2f", columns), 1):
        yield f"path-{number:03}.txt", f"Day\tMonth\tYear\tMinTemp\tMaxTemp\tPrecipitation\tReferenceET\n{rows}"


_WRITERS: Mapping[str, Callable[[SiteWeather, Sequence[str]], Files]] = {
    "dssat": _dssat,
    "apsim": _apsim,
    "aquacrop": _aquacrop,
}
