"""Where a result came from, in plain words."""

from datetime import date
from importlib import metadata

from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.result import About


def source_in_words(about: About, t: Wording) -> list[str]:
    lines = []
    if about.family:
        if model := about.origin.history.model:
            created = t.day(model.manifest["created"])
            lines = [t("source.model", name=model.name, version=about.version, created=created, family=about.family)]
        else:
            lines = [t("source.history", family=about.family)]
        if used := [f"{t.name('index', name)} ({t.period(Step.MONTH, end)})" for name, end in about.indices.items()]:
            lines.append(t("source.indices", indices=t.listed(used)))
        elif about.step is not Step.HOUR:
            lines.append(t("source.no_indices"))
    return [*lines, t("source.made", version=metadata.version("dasarian"), day=t.day(date.today().isoformat()))]
