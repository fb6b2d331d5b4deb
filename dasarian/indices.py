"""The ocean indices: reading their files, and keeping a downloaded copy in the store."""

import csv
import os
import re
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from dasarian import periods
from dasarian.errors import DasarianError, InputError, TooLargeError, listing
from dasarian.series import Indices, Series
from dasarian.steps import Step
from dasarian.store.disk import write_durably

OCEAN = "ocean"
NOAA_PSL = "https://psl.noaa.gov/data/timeseries/month/data/"
NOAA_FILES = {"nino34": "nino34.long.anom.csv", "dmi": "dmi.had.long.csv"}
LARGEST_ANOMALY = 6.0  # °C; the strongest El Niño on record stayed under 3
MAX_FILE_BYTES = 5_000_000

_HEADINGS = {"nino34": re.compile(r"ni[nñ][oa][ _-]?3[._]?4|^oni\b"), "dmi": re.compile(r"\bdmi\b|dipole|\biod\b")}
# NOAA pads with -9999 even where its heading names -99.99.
_MISSING_BELOW = -90
_SEASONS = ["DJF", "JFM", "FMA", "MAM", "AMJ", "MJJ", "JJA", "JAS", "ASO", "SON", "OND", "NDJ"]


def index_series(name: str, start: int, values: np.ndarray, field: str) -> Series:
    """A checked monthly index, without gaps at its ends."""
    if name not in NOAA_FILES:
        raise InputError(f"{name[:40]!r} is not an ocean index.", field, f"Use one of: {listing(NOAA_FILES)}.")
    if (wrong := np.abs(values) > LARGEST_ANOMALY).any():
        where = int(wrong.argmax())
        problem = f"{name} is {values[where]:g} in {periods.label(Step.MONTH, start + where)[:7]}."
        raise InputError(problem, field, "Give anomalies in °C, and leave a missing month empty.")
    return Series(OCEAN, name, Step.MONTH, start, values).trimmed()


def merged(*layers: Indices) -> dict[str, Series]:
    """Later layers extend or replace earlier ones."""
    result: dict[str, Series] = {}
    for layer in layers:
        for name, index in layer.items():
            if len(index.values):
                result[name] = result[name].updated(index) if name in result else index
    return result


def read_indices(paths: Iterable[Path | str]) -> dict[str, Series]:
    """Reads NOAA PSL's files, NOAA's ONI table, or a table with a date column and a column for each index."""
    layers = []
    for path in map(Path, paths):
        with path.open("rb") as file:
            layers.append(parse_indices(file.read(MAX_FILE_BYTES + 1), str(path)))
    return merged(*layers)


def parse_indices(data: bytes, source: str) -> dict[str, Series]:
    from charset_normalizer import from_bytes

    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"An index file has at most {MAX_FILE_BYTES:,} bytes.", source)
    lines = str(from_bytes(data).best() or "").splitlines()
    for number, line in enumerate(lines):
        if line.upper().split()[:2] == ["SEAS", "YR"]:
            return _from_rows(_oni_rows(lines), {"nino34": 1}, number + 1, source)
        separator = next((mark for mark in "\t;," if mark in line), " ")
        cells = _cells(line, separator)
        columns = {
            name: column
            for name, heading in _HEADINGS.items()
            for column, cell in enumerate(cells)
            if column and heading.search(cell.casefold())
        }
        if columns and re.match(r"date|month|time|tanggal|bulan", cells[0].casefold()):
            return _from_rows([_cells(each, separator) for each in lines], columns, number + 1, source)
    raise InputError("No ocean index was found.", source, "Give a table headed date,nino34,dmi, or a NOAA PSL file.")


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])]


def _oni_rows(lines: list[str]) -> list[list[str]]:
    """A three-month mean is dated by its last month, which is when it can be known."""
    rows = []
    for cells in map(str.split, lines):
        if len(cells) == 4 and cells[0].upper() in _SEASONS and cells[1].isdigit():
            year, month = divmod(12 * int(cells[1]) + _SEASONS.index(cells[0].upper()) + 1, 12)
            cells = [f"{year}-{month + 1:02}", cells[3]]
        rows.append(cells)
    return rows


def _from_rows(rows: list[list[str]], columns: Mapping[str, int], first: int, source: str) -> dict[str, Series]:
    found: dict[str, dict[int, float]] = {name: {} for name in columns}
    for number, cells in enumerate(rows[first:], first + 1):
        if not any(cells):
            continue
        where = f"{source}, line {number}"
        if not (date := re.fullmatch(r"(\d{4})[-/.](\d\d?)(?:[-/.]\d\d?(?:[ T][\d:]+)?)?", cells[0])):
            raise InputError(f"{cells[0][:40]!r} is not a month.", where, "Write it as 2026-01 or 2026-01-01.")
        if any(cells[len(rows[first - 1]) :]):
            raise InputError("The row has more cells than the heading.", where, "Write decimals with a point.")
        month = periods.parse_period(Step.MONTH, f"{date[1]}-{date[2]:0>2}-01", where)
        for name, column in columns.items():
            value = _number(cells[column] if column < len(cells) else "", where)
            if value > _MISSING_BELOW and found[name].setdefault(month, value) != value:
                raise InputError(f"{name} has two values for {cells[0]}.", where, "Keep one.")
    result = {}
    for name, by_month in found.items():
        if by_month:
            values = np.array([by_month.get(month, np.nan) for month in range(min(by_month), max(by_month) + 1)])
            result[name] = index_series(name, min(by_month), values, source)
    if not result:
        raise InputError("The file has a heading but no values.", source)
    return result


def _number(cell: str, where: str) -> float:
    try:
        return np.nan if cell.casefold() in ("", "-", "na", "n/a") else float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise InputError(f"{cell[:40]!r} is not a number.", where, "Leave a missing month empty.") from None


class SavedIndices:
    """The copy that `dasarian indices update` keeps in a store."""

    def __init__(self, store: Path | str) -> None:
        self.folder = Path(store) / ".indices"
        self._loaded: tuple[int, Indices] = (0, {})

    def current(self) -> Indices:
        # Files arrive by renaming, which changes the folder's time.
        changed = self.folder.stat().st_mtime_ns if os.access(self.folder, os.F_OK) else 0
        if changed != self._loaded[0]:
            self._loaded = (changed, read_indices(sorted(self.folder.glob("*.csv"))))
        return self._loaded[1]

    def update(self, source: str = NOAA_PSL) -> dict[str, str]:
        """Downloads both files. One that fails leaves its last good copy in place; the reasons are returned."""
        from http.client import HTTPException

        failures = {}
        for name, file in NOAA_FILES.items():
            try:
                self._download(name, f"{source.rstrip('/')}/{file}")
            except (OSError, ValueError, HTTPException, DasarianError) as error:
                failures[name] = str(error)
        return failures

    def _download(self, name: str, url: str) -> None:
        from urllib.request import urlopen

        with urlopen(url, timeout=30) as reply:
            data = reply.read(MAX_FILE_BYTES + 1)
            if reply.length:  # bytes that were promised and did not come
                raise InputError("The download was cut short.", url)
        index, saved = parse_indices(data, url).get(name), self.current().get(name)
        if index is None or (saved is not None and index.end < saved.end):
            raise InputError(f"It holds less of {name} than is expected.", url)
        self.folder.mkdir(parents=True, exist_ok=True)
        staging = self.folder / f"{uuid.uuid4().hex}.part"
        write_durably(staging, data)
        staging.replace(self.folder / NOAA_FILES[name])
