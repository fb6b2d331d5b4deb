"""The kinds of export, apart from the writers so that `--help` and plain JSON need none."""

import re
import unicodedata

KINDS = ("csv", "xlsx", "html", "json", "parquet", "nc", "geojson", "svg", "zip")
# These are drawn from the request and its history, and start today. The others are written from a result.
DRAWN = ("html", "svg")
# A workbook of this many numbers stays within Excel's rows, and takes under a minute.
MOST_NUMBERS = {"xlsx": 2_000_000}
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
    "geojson": "application/geo+json",
    "svg": "image/svg+xml",
    "html": "text/html; charset=utf-8",
}
_LONGEST_NAME = 60


def file_name(subject: str, start: str, suffix: str) -> str:
    """Plain letters and digits only, so that it is safe in a header and on any disk."""
    return f"{'-'.join(filter(None, ['dasarian', plain_name(subject), start[:10]]))}.{suffix}"


def plain_name(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", ascii_text(text).lower()[:_LONGEST_NAME]))


def ascii_text(text: str) -> str:
    """Without accents, or letters that ASCII lacks."""
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
