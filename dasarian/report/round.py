"""The files that one round of the routine gives out."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from dasarian.core.errors import CannotFitError
from dasarian.core.language import Language
from dasarian.core.wording import Wording
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.history import History
from dasarian.jobs.issue.result import IssuedForecast
from dasarian.report.bulletin import MAX_SITES, document
from dasarian.report.formats import file_name
from dasarian.report.monitoring import monitor_sheet, monitored
from dasarian.report.output import replacing, write_bulletin, write_file


def write_round(
    issued: IssuedForecast, request: BulletinRequest, history: History, output: Path, language: Language
) -> Path:
    """Into a folder that is named for the start, which it gives. Each file appears whole."""
    folder, t = output / issued.start.replace(":", ""), Wording(language)
    (bulletins := folder / "bulletins").mkdir(parents=True, exist_ok=True)
    write_file(iter([issued]), folder / "forecast.csv", language)
    with suppress(CannotFitError):  # The model has no rain.
        watched = monitored(request, history)
        write_file(iter([watched]), folder / "monitor.csv", language)
        with replacing(folder / "monitor.html") as draft:
            draft.write_text(document(t("monitor.name"), monitor_sheet(watched, t, MAX_SITES), t), encoding="utf-8")
    seen: Counter[str] = Counter()
    for site in dict.fromkeys(each.site for each in issued.forecasts):
        # Names that differ only in what a file's name cannot hold are told apart by a number.
        seen[stem := file_name(site, "", "html").removesuffix(".html")] += 1
        name = f"{stem}.html" if seen[stem] == 1 else f"{stem}.{seen[stem]}.html"
        write_bulletin(request, history.selecting({site: history.selected[site]}), bulletins / name, language)
    return folder
