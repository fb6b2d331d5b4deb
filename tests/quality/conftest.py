from tests.reading.conftest import read_text, workbook

__all__ = ["read_text", "workbook"]
