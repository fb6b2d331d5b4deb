"""`dasarian train --kind mts`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dasarian.cli.files import FileReader
from dasarian.cli.mts_table import print_analysis
from dasarian.cli.printing import print_warnings, worded
from dasarian.mts import Design
from dasarian.store.versions import Store, check_name
from training.mts import train_mts


def train_analysis(
    paths: Sequence[Path],
    files: FileReader,
    name: str,
    artifacts: Path,
    asked: Mapping[str, Any],
    main_site: str | None,
) -> None:
    """`asked` comes from `design_fields`."""
    check_name(name)
    reading = files.read(paths)
    stored = train_mts(
        reading.records, Store(artifacts), name, Design(**asked), main_site=main_site, sites=reading.sites
    )
    result = stored.result()
    print_warnings(result.warnings)
    print_analysis(result)
    print("\n" + worded("analysis.published", version=stored.version, folder=stored.version.folder))
