"""The kinds of export, apart from the writers so that `--help` and plain JSON need none."""

import re
import unicodedata

KINDS = ("csv", "xlsx", "html", "json", "parquet", "nc")
# A workbook of this many numbers stays within Excel's rows, and takes under a minute.
MOST_NUMBERS = {"xlsx": 2_000_000}
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html; charset=utf-8",
}
_LONGEST_NAME = 60


def file_name(subject: str, start: str, suffix: str) -> str:
    """Plain letters and digits only, so that it is safe in a header and on any disk."""
    letters = unicodedata.normalize("NFKD", subject).encode("ascii", "ignore").decode().lower()
    words = re.findall("[a-z0-9]+", letters[:_LONGEST_NAME])
    return f"{'-'.join(filter(None, ['dasarian', *words, start[:10]]))}.{suffix}"
