"""Indonesian throughout, on a phone."""

import io
import re

import openpyxl
import pytest

from dasarian.core.catalogue import catalogue
from dasarian.core.language import Language
from tests.page.conftest import TABS
from tests.page.records import chances_csv, logger_csv, rain_csv
from tests.report.stations import station_csv

# Every text that can be seen or heard, folded away or not. A user's own text is left out.
_ALL_TEXT = """() => {
  const texts = [document.title], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement.closest("noscript, textarea, #language")) texts.push(walker.currentNode.data);
  }
  for (const name of ["aria-label", "placeholder", "title", "data-column"]) {
    for (const node of document.querySelectorAll(`[${name}]`)) texts.push(node.getAttribute(name));
  }
  return texts.join(" ");
}"""
# The names of models, sites and methods.
_NAMES = re.compile(r"(demo|synthetic)(-\w+)?|outlook|climatology")


def words(text):
    return set(re.findall(r"[a-z]{2,}", re.sub(r"\{.*?\}|`.*?`", " ", text.lower())))


ENGLISH = words(" ".join(catalogue(Language.ENGLISH).values())) - words(
    " ".join(catalogue(Language.INDONESIAN).values())
)
ENGLISH |= {"the", "of", "and", "rain", "date", "site", "series", "row", "english", "undefined", "null", "nan"}


def english_in(text):
    return words(_NAMES.sub(" ", re.sub("[{}`]", " ", text))) & ENGLISH


def check(reader):
    text = reader.page.evaluate(_ALL_TEXT)
    assert not english_in(text), reader.page.url
    assert not re.search("--[a-z]|`|\\{|inggris", text.lower())
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 340


@pytest.fixture
def phone(visit):
    return lambda **more: visit(locale="id-ID", viewport={"width": 340, "height": 700}, **more)


def test_every_view_is_indonesian_and_fits_a_phone(phone):
    reader = phone().arrive("#year?model=demo-network").choose("from", "end").unfold("map")
    reader.page.wait_for_selector("svg.map")
    reader.unfold("issuing").click("#issue").unfold("centre").upload(
        {"pusat.csv": chances_csv("synthetic-east")}, "#centre-files"
    )
    reader.observe(
        "tanggal;hujan;rian\n2026-01-01;1l2;1\n2026-13-21;5;1\n2026-01-11;-7;1\n2026-01-21;70;1\n2026-02-05;1;1"
    )
    check(reader)
    check(reader.click("#keep-typed"))
    check(reader.open("scheme").enter("hectares", "x"))
    reader.enter("supply", "90").enter("hectares", "100")
    for view in (view for views in TABS.values() for view in views):
        check(reader.open(view))
    assert len(english_in(reader.open("models").choose("language", "en").page.evaluate(_ALL_TEXT))) > 30


def test_notes_questions_errors_and_workbooks_are_indonesian(phone):
    reader = phone(refusals=3).arrive("#start")
    for name, text in {"kosong.csv": "tidak berguna", "huruf.csv": "tanggal,hujan\n2024-01-13,a\n2024-01-14,b"}.items():
        check(reader.upload({name: text}))
        assert name in reader.text("#unread")
    check(reader.upload({"pos.csv": rain_csv("Kediri", "Blitar").replace("date", "tanggal")}))
    _, *rows = station_csv("kebun").splitlines()
    rows[3], rows[4] = rows[3].rpartition(",")[0] + ",rusak", rows[4].rpartition(",")[0] + ",99"
    text = "\n".join(["pos,lintang,tanggal,hujan,tmin,tmax", *rows, rows[-1]])
    reader.press("Batal").choose("language", "en").upload({"kebun.csv": text, "foto.jpg": "x"}).choose("language", "id")
    assert reader.page.locator("#quality li").count() >= 4
    check(reader)
    check(reader.open("year").choose("from", "end"))
    book = openpyxl.load_workbook(io.BytesIO(reader.download("xlsx").path().read_bytes()))
    cells = " ".join(str(cell) for sheet in book for row in sheet.values for cell in row if isinstance(cell, str))
    assert "mustahil" in cells
    assert not english_in(cells)
    text = logger_csv().replace("time,temperature,humidity,rain", "waktu,suhu,kelembapan,hujan")
    check(reader.open("start").press("Hapus semua").upload({"tiang.csv": text}).open("signals"))
    check(reader.open("hours"))
