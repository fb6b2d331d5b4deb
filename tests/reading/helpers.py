from datetime import date, timedelta

import numpy as np

from dasarian.core import periods


def table(header, rows, separator=","):
    return "".join(separator.join("" if cell is None else str(cell) for cell in row) + "\n" for row in [header, *rows])


def days(first, count):
    return [date.fromisoformat(first) + timedelta(offset) for offset in range(count)]


def daily(first="2023-01-01", **columns):
    count = len(next(iter(columns.values())))
    return table(["date", *columns], zip(days(first, count), *columns.values(), strict=True))


def by_date(reading, variable="rain", step=None, site=None):
    """A series as {date: value}, with None for a gap."""
    (series,) = [one for one in reading.series(step) if one.variable == variable and site in (None, one.site)]
    values = [None if np.isnan(value) else round(value, 4) for value in series.values.tolist()]
    return dict(zip(periods.labels(series.step, series.start, len(values)), values, strict=True))


def values_of(*arguments, **named):
    return list(by_date(*arguments, **named).values())


def notes(reading, kind):
    return [note for note in reading.report.notes if note.kind == kind]


def bmkg_sheet(rows, header=("Tanggal", "Tavg", "RH_avg", "RR"), station="Stasiun Uji"):
    title = [["", "Nama Stasiun", f":  {station}"], ["", "Lintang", ":  -7.5"], ["", "Bujur", ":  112.25"]]
    legend = [["Keterangan :"], ["8888: data tidak terukur"], ["RR: Curah hujan (mm)"]]
    return [*title, ["", "Elevasi", ":  590 Meter"], [], list(header), *rows, [], *legend]
