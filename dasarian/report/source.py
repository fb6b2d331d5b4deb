"""Where a result came from, in plain words."""

from datetime import date
from importlib import metadata

from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.guidance.stage import scenario_mark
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
        if about.guidance.sources:
            lines.append(t.say(about.guidance.summary))
        if about.scenario:
            lines.append(t.say(scenario_mark(about.scenario)))
    return [*lines, t("source.made", version=metadata.version("dasarian"), day=t.day(date.today().isoformat()))]
