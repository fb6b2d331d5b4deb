"""Measures a zipped workbook's sheets before they are opened.

calamine allocates a sheet's whole rectangle, so one cell far away, or one that is repeated, would take gigabytes. The
size that a sheet states for itself is not trusted.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import IO, NamedTuple

from dasarian.core.errors import TooLargeError
from dasarian.core.messages import Message
from dasarian.quality.findings import Findings
from dasarian.reading.formats.containers import Budget

# A rectangle of more cells than this must have a cell of its own in every so many.
_SMALL_SHEET, _SPARSEST = 1_000_000, 30
# This many empty rows or columns part a table from its strays, of which there are few.
_FAR, _MOST_STRAYS = 100, 1000
_LARGEST_MENDED = 60_000_000
_CHUNK_BYTES = 4_000_000
_LINKS = "xl/_rels/workbook.xml.rels"
# A cell that does not begin with a place within two letters and three digits. Without one, a sheet is small.
_FAR_CELL = re.compile(rb'c(?<=[<:]c)(?:[>/]|\s(?!r="[A-Z]{1,2}\d{1,3}"))')
_REFERENCE = re.compile(rb"""r(?<=\sr)\s*=\s*["']([A-Za-z]*)(\d+)""")
_CELL_TAG = re.compile(rb"[<:]c[\s>/]")
_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?:(/)>|>(?:[^<]|<(?!/?c[ >]))*+</c>)')
_OPEN_TAG = re.compile(rb"<[\w:]*:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_REPEATS = re.compile(rb"""(?:rows|columns)-repeated\s*=\s*["']([^"']*)""")
_EMPTY_ROWS = re.compile(
    rb'rows-repeated="\d{4,}"(?=[^<>]*>\s*(?:<table:table-cell(?![^<>]*value)[^<>]*/>\s*)*</table:table-row>)'
)


class _Extent(NamedTuple):
    rows: int
    columns: int
    cells: int

    @property
    def is_vast(self) -> bool:
        return self.rows * self.columns > max(_SMALL_SHEET, _SPARSEST * self.cells)


def within_bounds(name: str, content: bytes, budget: Budget, findings: Findings) -> bytes:
    """The workbook, or a copy without its stray cells."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        budget.spend(name, unpacked_size=sum(member.file_size for member in archive.infolist()))
        mended = {}
        for member in _sheets(archive):
            with archive.open(member) as part:
                extent = _extent(member.filename, part)
            if extent.is_vast and member.file_size < _LARGEST_MENDED:
                mended[member.filename] = _without_strays(archive.read(member), name, findings)
                extent = _extent(member.filename, io.BytesIO(mended[member.filename]))
            if extent.is_vast:
                raise TooLargeError("read.vast_sheet", name, rows=extent.rows, columns=extent.columns)
            budget.check(name, cells=extent.rows * extent.columns)
        if not mended:
            return content
        with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as written:
            for member in archive.infolist():
                written.writestr(member.filename, mended.get(member.filename) or archive.read(member))
        return copy.getvalue()


def _sheets(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The parts that may be sheets. That is all of them, unless the workbook has its sheets in the usual folder."""
    links = archive.read(_LINKS) if _LINKS in archive.NameToInfo else b""
    is_usual = 0 < links.count(b"/worksheet") - links.count(b"/worksheets/") <= links.count(b"worksheets/")
    return [one for one in archive.infolist() if not is_usual or re.search("sheets/|content", one.filename, re.I)]


def _extent(member: str, part: IO[bytes]) -> _Extent:
    if member.lower() == "content.xml":
        return _open_document_extent(part)
    if re.search(r"worksheets/[^/]*\.bin$", member.lower()):
        return _binary_extent(part)
    rows = columns = cells = run = 0
    in_sheet = False
    for xml in _chunks(part):
        if (in_sheet := in_sheet or b"sheetData" in xml) and (
            len(xml) > _CHUNK_BYTES / 2 or cells or _FAR_CELL.search(xml)
        ):
            references, count = _REFERENCE.findall(xml), len(_CELL_TAG.findall(xml))
            letters, numbers = zip(*references, strict=True) if references else ((), ())
            rows = max(
                [rows + len(re.findall(rb"<[\w:]*row\s*/?>", xml)), *(int(number[:12]) for number in set(numbers))]
            )
            columns, cells = max([columns, *map(_column, set(letters))]), cells + count
            if len(letters) - letters.count(b"") < count:  # a cell that states no place follows the one before it
                for at, row in enumerate(xml.split(b"row>")):
                    run = len(_CELL_TAG.findall(row)) + (0 if at else run)
                    columns = max(columns, run)
    return _Extent(rows, columns, cells)


def _chunks(part: IO[bytes]) -> Iterator[bytes]:
    """Each ends between two tags."""
    rest = b""
    while chunk := part.read(_CHUNK_BYTES):
        whole, mark, tail = chunk.rpartition(b"<")
        if mark:
            yield rest + whole
        rest = mark + tail if mark else rest + tail
    yield rest


@cache
def _letters(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _column(letters: bytes) -> int:
    return _letters(letters.upper()) if len(letters) <= 3 else 26**4


def _open_document_extent(part: IO[bytes]) -> _Extent:
    """Of all sheets, one under another, since they are opened together."""
    rows = columns = cells = row = column = top = 0
    for xml in _chunks(part):
        for tag, attributes in _OPEN_TAG.findall(xml):
            repeats = _REPEATS.search(attributes)
            count = 1 if not repeats else int(repeats[1][:12]) if repeats[1].isdigit() else 10**9
            if tag == b"table":
                top, row = rows, 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes or b"formula" in attributes:
                    rows, columns, cells = top + row, max(columns, column), cells + 1
    return _Extent(rows, columns, cells)


def _binary_extent(part: IO[bytes]) -> _Extent:
    """An .xlsb sheet is records of a type and a size. Type 0 begins with its row, and 2 to 11 with their column."""

    def number() -> int | None:
        total = shift = 0
        while byte := part.read(1):
            total, shift = total | (byte[0] & 0x7F) << shift, shift + 7
            if byte[0] < 0x80 or shift == 28:
                return total
        return None

    rows = columns = cells = row = 0
    while (kind := number()) is not None:
        place = int.from_bytes(part.read(number() or 0)[:4], "little") + 1
        if kind == 0:
            row = place
        elif 2 <= kind <= 11:
            rows, columns, cells = max(rows, row), max(columns, place), cells + 1
    return _Extent(rows, columns, cells)


def _without_strays(xml: bytes, name: str, findings: Findings) -> bytes:
    """Also without the cells and rows that are only formatted."""
    if b"sheetData" not in xml:
        return _EMPTY_ROWS.sub(b'rows-repeated="1"', xml)
    filled = [(int(match[2]), _column(match[1])) for match in _CELL.finditer(xml) if not match[3]]
    last_row, last_column = (_last_near({cell[axis] for cell in filled}) for axis in (0, 1))
    strays = []

    def kept(cell: re.Match[bytes]) -> bytes:
        is_near = int(cell[2]) <= last_row and _column(cell[1]) <= last_column
        if not is_near and not cell[3]:
            strays.append((cell[1] + cell[2]).decode())
        return cell[0] if is_near and not cell[3] else b""

    mended = re.sub(rb"<row [^<>]*(?:/>|>\s*</row>)", b"", _CELL.sub(kept, xml))
    if len(strays) > min(_MOST_STRAYS, len(filled) / 2):
        return xml
    if strays:
        findings.file("dropped", Message("found.stray_cells", cells=strays), name)
    return mended


def _last_near(numbers: set[int]) -> int:
    ordered = sorted(numbers)
    return next((one for one, following in pairwise(ordered) if following - one > _FAR), max(numbers, default=0))
