"""The table of sources: each publisher's column names, units, codes and flags. The first that fits a header is used."""

from collections.abc import Collection
from dataclasses import replace

from dasarian.reading.sources import PLAIN_TABLE, Flagging, Source, roles_by_name

_POWER = Source(
    "NASA POWER",
    ("ws2m",),
    roles_by_name(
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
_MORNING_AND_AFTERNOON = roles_by_name(humidity_max="rh1 rhi", humidity_min="rh2 rhii")
SOURCES = (
    Source(
        "DSSAT",
        ("@date",),
        roles_by_name(site_id="insi", wind_height="wndht", dew_point="dewp", ignore="sunh"),
        unstated="fixed",
        units={"solar_radiation": "MJ/m²/day", "wind_speed": "km/day"},
        date_order="ordinal",
        coordinates_above=True,
    ),
    Source(
        "APSIM",
        ("radn maxt mint",),
        roles_by_name(day_of_year="day", solar_radiation="radn", evaporation="pan"),
        unstated="fixed",
        units={"solar_radiation": "MJ/m²/day"},
        date_order="dmy",
    ),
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
        roles_by_name(
            temperature="tempout", humidity="outhum", wind_gust="hispeed", pressure="bar", rain_rate="highrainrate"
        ),
        unstated="chosen",
        titled_by_site=True,
        resolution={"m/s": 0.44704, "mm": 0.2},
    ),
    Source(
        "IMD",
        ("subdivision year", "sdname year", "year drf01"),
        roles_by_name(site="subdivision sdname", site_id="index", month="mn"),
        unstated="fixed",
        variable="rain",
    ),
    Source(
        "IMD, a station's days",
        ("year mn dt",),
        roles_by_name(site_id="index", month="mn", day="dt", rain="rf", temperature_min="min", temperature_max="max"),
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
        roles_by_name(
            site_id="station", temperature_min="min", temperature_max="max", dew_point="dewp", wind_speed="wdsp"
        ),
        unstated="fixed",
        units={"rain": "in", "wind_speed": "knots", "wind_gust": "knots"}
        | dict.fromkeys(("temperature", "temperature_min", "temperature_max", "dew_point"), "°F"),
        missing_codes=(99.99, 999.9),
        # No report of rain, and a report of 0 that the station's own hourly rows contradict.
        flags=Flagging(("prcpattributes",), r"[HI]$", "rain"),
    ),
    Source(
        "NOAA",
        (
            *(
                "station date prcp",
                "name date prcp",
                "prcpattributes",
                "date snwd",
                "date awnd",
                "element datavalue",
                "datatype value",
            ),
            *(f"station name date {one}" for one in ("tmax", "tmin", "tavg")),
        ),
        roles_by_name(site_id="station id", variable="datatype", value="datavalue", wind_speed="awnd", sunshine="tsun"),
        unstated="chosen",
        units={"sunshine": "min/day"},
        tenths=True,
        # A quality flag stands alone, or second among the attributes. It marks a failed check.
        flags=Flagging(("{}attributes", "attributes", "qflag"), r"[A-Z]$|[^,]*, ?[A-Z]"),
    ),
    Source(
        "CHIRPS",
        ("rfh",),
        roles_by_name(rain="rfh", site="adm2id admid", site_id="adm2pcode pcode"),
        unstated="fixed",
    ),
    Source(
        "INMET",
        ("precipitacaototalhorario", "temperaturadoarbulbosecohoraria"),
        roles_by_name(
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
    Source(
        "ANA's Hidroweb",
        ("estacaocodigo chuva01",),
        roles_by_name(site_id="estacaocodigo", date="data"),
        unstated="fixed",
        date_order="dmy",
        # Doubtful, and accumulated over several days.
        flags=Flagging(("{}status",), r"[34]$"),
        revision="nivelconsistencia",
    ),
    Source(
        "Open-Meteo",
        tuple(
            f"time {name}"
            for name in [
                "precipitationsum",
                "rainsum",
                "temperature2m",
                "temperature2mmax",
                "temperature2mmin",
                "temperature2mmean",
                "shortwaveradiationsum",
                "relativehumidity2m",
                "windspeed10m",
                "windspeed10mmean",
            ]
        ),
        roles_by_name(
            site_id="locationid",
            dew_point="dewpoint2mmean",
            wind_speed="windspeed10m windspeed10mmean",
            wind_gust="windgusts10m windgusts10mmax",
            pressure="surfacepressuremean",
        ),
        # Its rain leaves out showers and snow.
        second_best=("rain", "rainsum"),
        wind_height=10,
        coordinates_above=True,
    ),
    Source(
        "CLIMSOFT",
        ("recordedfrom", "obsvalue", "obsdatetime", "elementabbrv", "stationid yyyy"),
        roles_by_name(
            site_id="recordedfrom",
            date="obsdatetime",
            month="mm",
            variable="elementabbrv abbreviation describedby elementid",
            value="obsvalue",
            # Its elements are also known by number.
            temperature_max="2",
            temperature_min="3",
            temperature="4",
            rain="5",
        ),
    ),
    Source("IMD's and ICRISAT's farm stations", ("rh1 rh2", "rhi rhii"), _MORNING_AND_AFTERNOON),
    Source(
        "a table in Portuguese",
        tuple(f"data {name}" for name in ("chuva", "precipitacao", "precipitacaototal", "estacao", "temperatura")),
        roles_by_name(date="data"),
        date_order="dmy",
    ),
    Source("a table in Spanish or French", ("fecha", "pluie"), date_order="dmy"),
)


def source_of(names: Collection[str]) -> Source:
    for source in SOURCES:
        if any(all(name in names for name in signature.split()) for signature in source.signatures):
            return source
    return PLAIN_TABLE
