import openpyxl
import pytest

from dasarian.reading import File, ReadOptions, read_files


@pytest.fixture(scope="session")
def read_text():
    """Reads one file's text or bytes with the given options."""

    def run(content, name="station.csv", **options):
        return read_files(
            [File(name, content.encode() if isinstance(content, str) else content)], ReadOptions(**options)
        )

    return run


@pytest.fixture
def workbook(tmp_path):
    """Writes a workbook of the given sheets, and returns its path."""

    def write(name, sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        book.save(path)
        return path

    return write
