"""Damages a workbook under its cells: in the XML of a sheet, or in the bytes of the archive."""

import io
import re
import zipfile

from tests.reading.test_extents import ods, ods_row, xlsx, zipped

_ROWS = [["date", "rain"], *([f"2020-01-{day:02}", day % 7] for day in range(1, 9))]
_REPEATED = '<table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="3"'
_LAST_ROWS = (
    f'{_REPEATED}/></table:table-row>{_REPEATED} office:value-type="float" office:value="1"/></table:table-row>'
)
WORKBOOKS = [xlsx(), xlsx(D5="a note"), xlsx(CA90000="far"), ods("".join(ods_row(*row) for row in _ROWS))]
_VALUES = [b"", b"0", b"-1", b"A0", b"a1", b"XFD1048576", b"ZZZZ9", b"A99999999999", b"A1:XFD9999", b"9999999", b"1e99"]
_VALUES += [b"s", b"d", b"e", b"b", b"str", b"date", b"time", b"&#x41;900000", b"+900000", b"4294967296"]
_PLACES = (rb'(?<==")[^"]*(?=")', rb"(?<=>)[^<]+(?=<)", rb"<[^<>]*>", rb' [\w:-]+="[^"]*"')


def damaged_workbook(chance):
    content = chance.choice([*WORKBOOKS, ods(ods_row(*_ROWS[0]) + ods_row(*_ROWS[1]) + _LAST_ROWS)])
    if chance.random() < 0.15:
        at = chance.randrange(4, len(content))
        return content[:at] + bytes([chance.randrange(256)]) + content[at + 1 :] * chance.choice([0, 1, 1, 1])
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    names = [name for name in parts if re.search("sheet1|content.xml", name)] * 12 + list(parts)
    for name in chance.choices(names, k=chance.randint(1, 3)):
        if found := list(re.finditer(chance.choice(_PLACES), xml := parts[name])):
            old = chance.choice(found)
            new = chance.choice([b"", old[0] * 2] if old[0].startswith((b"<", b" ")) else _VALUES)
            parts[name] = xml[: old.start()] + new + xml[old.end() :]
    return zipped(parts)
