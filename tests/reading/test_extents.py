"""Workbooks whose sheets would take gigabytes, and the edge of the limit on rows."""

import io
import zipfile

import openpyxl
import pytest

from dasarian.core.errors import TooLargeError
from dasarian.reading import File, Limits, read_files
from tests.reading.helpers import daily, notes, values_of

ROWS = [["date", "rain"], ["2020-01-01", 1], ["2020-01-02", 2]]


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def xlsx(change=lambda xml: xml, **cells):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        return zipped(
            {name: (change if "sheet1" in name else bytes)(archive.read(name)) for name in archive.namelist()}
        )


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    body = f'<office:body><office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    content = f"<office:document-content {spaces}>{body}</office:body></office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def ods_row(*cells):
    texts = (f'<table:table-cell office:value-type="string" office:string-value="{cell}"/>' for cell in cells)
    return f"<table:table-row>{''.join(texts)}</table:table-row>"


def test_a_stray_cell_is_passed_over_whatever_size_the_sheet_states(read_text):
    reading = read_text(xlsx(lambda xml: xml.replace(b"A1:XFD1048576", b"A1"), XFD1048576="x"))
    assert values_of(reading) == [1, 2]
    assert "XFD1048576" in notes(reading, "dropped")[0].message


def test_a_stray_row_in_an_open_document(read_text):
    empty = '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
    assert values_of(read_text(ods("".join(ods_row(*row) for row in ROWS) + empty + ods_row("x")))) == [1, 2]


@pytest.mark.parametrize(
    "content",
    [
        ods(
            '<table:table-row table:number-rows-repeated="100000"><table:table-cell table:number-columns-repeated="50" '
            'office:value-type="float" office:value="0"/></table:table-row>'
        ),
        xlsx(lambda xml: xml.replace(b'r="CA90000"', b"r = 'ca90000'"), CA90000="x"),
        # Row 90,000, and a number in its column 101.
        zipped({"xl/worksheets/sheet1.bin": b"\x00\x04\x8f\x5f\x01\x00\x05\x04\x64\x00\x00\x00"}),
    ],
    ids=["one cell repeated", "an odd spelling", "xlsb"],
)
def test_a_vast_sheet_is_refused_before_it_is_opened(read_text, content):
    with pytest.raises(TooLargeError, match="few cells of its own"):
        read_text(content)


@pytest.mark.parametrize("content", [daily(rain=[1, 2]).encode(), xlsx()], ids=["text", "workbook"])
def test_the_header_does_not_count_against_the_limit_on_rows(content):
    assert values_of(read_files([File("a", content)], limits=Limits(rows=2))) == [1, 2]
    with pytest.raises(TooLargeError):
        read_files([File("a", content)], limits=Limits(rows=1))


def test_documents_and_photos_among_uploads_are_passed_over(client):
    others = [("files", (name, b"\x00\x01")) for name in ("scan.PDF", "a/gauge.jpg", "Thumbs.db", ".DS_Store")]
    report = client.post("/read", files=[("files", ("a.csv", daily(rain=[1, 2]))), *others]).json()["report"]
    assert (report["files"], len(report["notes"][0]["places"])) == (1, 4)
    assert client.post("/read", files=others).json()["code"] == "read.no_data_files"
