"""Damages a table as a table: by its cells, columns, rows, header and title, and then saves it in some container."""

import csv
import io
import re
from contextlib import suppress
from datetime import date, datetime
from itertools import product, zip_longest

import pandas as pd
import xlsxwriter

from dasarian.core.variables import VARIABLES
from dasarian.reading import File
from dasarian.reading.publishers import SOURCES
from dasarian.reading.sources import ALL_MONTHS, AREA_NAMES, ROLES
from tests.limits.damage import DATES, MARKS, NUMBERS

UNITS = sorted({unit.name for variable in VARIABLES.values() for unit in variable.units} | {"ft", "S", "UTC", "WIB"})
NAMES = [*ROLES * 6, *AREA_NAMES, *ALL_MONTHS, "nino34", "2023", "2023-01", "D01", "1", "III", "LS", "rain per hour"]
NAMES += [name for source in SOURCES for name in (*source.names, *" ".join(source.signatures).split())]
CELLS = [*NUMBERS[:-1], *DATES, *MARKS[:12], *[""] * 9, *["0"] * 6, "T", "<0.1", "NA", "8888", "999", "1,234", "1.234"]
CELLS += ["80%", "5 mm", "45000", "45000.5", "20240113", "13 Jan 24", "Jan-24", "01/02/03", "2018/19", "2199-01-01"]
CELLS += ["2024-01-13 07:00", "2024-01-13T07:00Z", "13/01/2024 07.30", "0730", "12:00 AM", "7°30' LS", "True", "=1+1"]
TITLES = ["Tahun 2020", "Bulan: Mei 2020", "Units: inches, °F", "Station: B", "Latitude: 95", "Times are in UTC"]
TITLES += ["RR: Curah hujan (in)", "Sunshine (hours)", "# a note", "Total", "ID WMO: 96001", "Elevation: 90", ""]
SPELLINGS = ["%d/%m/%Y", "%m/%d/%y", "%Y%m%d", "%d %b %Y", "%Y-%m", "%b-%y", "%y%j", "%F %R", "%FT%TZ", "%d.%m.%y %I%p"]


def rows_of(text):
    mark = max(",;\t", key=text.count)
    if text.count(mark) < text.count("\n") / 2:
        return [line.split() for line in text.splitlines()]
    return list(csv.reader(text.splitlines(), delimiter=mark))


def _scaled(chance):
    scale, offset = chance.choice([(1 / 25.4, 0), (1.8, 32), (1, 273), (10, 0), (0, 0), (0, 7), (-1, 0), (1e-3, 0)])
    return lambda cell: f"{float(cell) * scale + offset:.2f}"


def _redated(chance):
    spelling, years = chance.choice([*SPELLINGS, *["%F"] * 4]), chance.choice([0, 0, 0, 0, -300, -99, 9, 170])
    return lambda cell: f"{(moment := datetime.fromisoformat(cell)).replace(moment.year + years):{spelling}}"


def _constant(chance):
    cell = chance.choice(CELLS)
    return lambda _: cell


def _cells(rows, head, chance):
    """One cell, a stretch of a column, a whole column or a whole row."""
    change, column = chance.choice([_scaled, _redated, _constant, _constant])(chance), chance.randrange(len(rows[head]))
    first = chance.randrange(len(rows))
    stretch = rows[first : first + chance.choice([3, 30, 300]) : chance.choice([1, 1, 2, 4])]
    chosen = chance.choice([rows[first : first + 1], stretch, stretch, rows[head + 1 :]])
    for row in chosen:
        for at in range(1, len(row)) if len(chosen) == 1 and column % 2 else range(len(row))[column : column + 1]:
            with suppress(ValueError):
                row[at] = change(row[at])


def _name(rows, head, chance):
    at = chance.randrange(len(names := rows[head]))
    name, unit = chance.choice(NAMES), chance.choice(UNITS)
    names[at] = chance.choice([name, name, f"{name} ({unit})", f"{names[at]} ({unit})", chance.choice(names), ""])


def _columns(rows, head, chance):
    how, (one, other) = chance.randrange(4), (chance.randrange(len(rows[head])) for _ in "ab")
    cells = chance.sample(CELLS, 2)
    for row in (row for row in rows[head:] if len(row) > max(one, other)):
        if how == 0:
            del row[one]
        elif how == 1:
            row[one], row[other] = row[other], row[one]
        else:
            row.insert(one, row[other] if how == 2 else chance.choice(cells))
    if how > 1:
        rows[head][one] = chance.choice(NAMES)


def _rows(rows, head, chance):
    top, body = rows[: head + 1], rows[head + 1 :]
    cut, few = chance.randint(0, len(body)), chance.randint(0, 3)
    ways = [body[:few], body[cut:], body[::-1], body[:: few + 2], body[::7], body + body[cut:], body + rows[: cut + 3]]
    rows[:] = map(list, top + chance.choice([*ways, chance.sample(body, cut)]))


def _title(rows, head, chance):
    rows.insert(chance.choice([0, head, head + 1, chance.randint(0, len(rows))]), [chance.choice(TITLES)])


def _turned(rows, head, chance):
    rows[head:] = map(list, zip(*(row for row in rows[head : head + 40] if len(row) == len(rows[head])), strict=True))


def damaged_rows(text, chance):
    rows = rows_of(text)
    for _ in range(chance.choice([0, 1, 1, 1, 2, 2, 3, 5])):
        widest = max(map(len, rows[:12]), default=0)
        if widest:
            head = next(at for at, row in enumerate(rows) if len(row) == widest)
            chance.choices([_cells, _name, _columns, _rows, _title, _turned], [12, 6, 4, 5, 2, 1])[0](
                rows, head, chance
            )
    return rows


def _typed(cell):
    """As a spreadsheet would hold it."""
    for kind in (float, date.fromisoformat, datetime.fromisoformat) if re.fullmatch(r"[-\d.: ]{1,19}", cell) else ():
        with suppress(ValueError):
            return kind(cell)
    return cell


def workbook(sheets):
    content = io.BytesIO()
    settings = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm", "strings_to_formulas": False}
    with xlsxwriter.Workbook(content, settings | {"remove_timezone": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, list(map(_typed, row)))
    return content.getvalue()


def as_text(rows, chance):
    if chance.random() < 0.15:
        widths = [max(map(len, cells)) for cells in zip_longest(*rows[-30:], fillvalue="")]
        return "".join("".join(map("{:>{}} ".format, row, widths)) + "\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter=chance.choice(",,;\t|")).writerows(rows)
    return text.getvalue()


def as_file(rows, chance):
    name = chance.choice(["a", "a", "b", "rain-2023", "Mei 2020"])
    if chance.random() < 0.12:
        titles = chance.sample(["2020", "2021", "Rain", "Kediri"], chance.randint(1, 2))
        return File(f"{name}.xlsx", workbook({title: rows[: len(rows) // n] for n, title in enumerate(titles, 1)}))
    return File(f"{name}.csv", as_text(rows, chance).encode(chance.choice(["utf-8"] * 8 + ["utf-16"]), "replace"))


def as_frame(rows, chance):
    """With the types that pandas would give it, and perhaps an index."""
    widest = max(map(len, rows), default=0)
    names, *body = [row for row in rows if len(row) == widest] or [[]]
    cells = [[_typed(cell) if cell else None for cell in row] for row in body]
    frame = pd.DataFrame(cells, columns=range(widest)).infer_objects()
    for at in (at for at in frame if isinstance(next(iter(frame[at]), None), date)):
        way, setting = chance.choice([("floor", "s"), ("tz_localize", "Asia/Jakarta"), *product(["to_period"], "DMW")])
        with suppress(ValueError):
            frame[at] = getattr(pd.to_datetime(frame[at], errors="coerce").dt, way)(setting)
    frame = frame.convert_dtypes() if chance.random() < 0.2 else frame
    if index := list(frame)[: chance.randint(0, 2)]:
        frame = frame.set_index(index).rename_axis([chance.choice([names[at], None]) for at in index])
    frame.columns = names[len(index) :]
    return frame.iloc[:, 0] if frame.shape[1] == 1 else frame
