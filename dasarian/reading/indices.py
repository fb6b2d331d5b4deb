"""Files that hold ocean indices and nothing else."""

from collections.abc import Iterable
from pathlib import Path

from dasarian.core.errors import InputError
from dasarian.core.indices import merged
from dasarian.core.series import Series

MAX_FILE_BYTES = 5_000_000


def read_indices(paths: Iterable[Path | str]) -> dict[str, Series]:
    """Later files extend or replace earlier ones."""
    return merged(*(parse_indices(Path(path), str(path)) for path in paths))


def parse_indices(content: bytes | Path, source: str) -> dict[str, Series]:
    from dasarian.quality.findings import UnsettledError
    from dasarian.reading import File, Limits, read_files

    try:
        found = read_files([File(source, content)], limits=Limits(size=MAX_FILE_BYTES)).indices
    except UnsettledError as error:
        if error.questions[0].option == "date_order":
            raise InputError("read.index_order", source) from None
        found = {}
    if not found:
        raise InputError("read.no_index", source)
    return dict(found)
