"""A forecast as tables for people."""

from dasarian.cli.daily_table import print_days
from dasarian.cli.printing import chance, figure, line, print_table, printable, say, titles
from dasarian.cli.speech import wording
from dasarian.core import periods
from dasarian.core.series import Key
from dasarian.jobs.age import age_in_words, ages_in_words
from dasarian.jobs.forecast.result import ForecastResult
from dasarian.jobs.forecast.totals import TERCILES, Total
from dasarian.jobs.guidance.stage import scenario_mark
from dasarian.jobs.result import About
from dasarian.report.lean import lean_in_words


def print_heading(about: About) -> None:
    """The model, family, start and index dates that any forecasting result gives."""
    source = line("version", model=about.model, version=about.version) if about.model else line("given_history")
    synthetic = line("synthetic") * about.synthetic
    print(line("heading", family=about.family, source=source, synthetic=synthetic, start=about.start))
    if about.indices:
        print(
            line("indices", indices=[line("index_to", name=name, month=end[:7]) for name, end in about.indices.items()])
        )
    if about.guidance.sources:
        print(printable(about.guidance.summary))
    if any(each.used for each in about.guidance.sources):
        say("trust.unguided")
    if about.scenario:
        print(printable(scenario_mark(about.scenario)))


def age_of(about: About, last_observation: str | None) -> str:
    last = None if last_observation is None else periods.parse_period(about.step, last_observation)
    return wording().say(age_in_words(about.step, last, about.origin.history.local_now()))


def ages_at(about: About, site: str) -> str:
    """Of each of the site's variables."""
    history = about.origin.history
    lasts = {key.variable: history.series(key).last_observed for key in history.site_keys(site)}
    return " ".join(map(printable, ages_in_words(about.step, lasts, history.local_now())))


def print_forecast(result: ForecastResult) -> None:
    print_heading(result)
    for series in result.forecasts:
        print(f"\n{printable(series.site)}: {series.variable} ({series.unit})")
        print(age_of(result, series.last_observation))
        print(wording().say(series.skill_in_words(result.step)))
        levels = [f"{100 * float(level):g} %" for level in series.quantiles]
        columns = zip(series.dates, series.mean, *series.quantiles.values(), strict=True)
        print_table(
            [*titles("period", "mean"), *levels], ([date, *(figure(n, 1) for n in row)] for date, *row in columns)
        )
        if totals := series.totals:
            amounts = next((total.exceedance for total in totals if total.exceedance), ())
            header = [*titles(f"{totals[0].statistic}_over", "mean"), *levels]
            header += [wording()(f"tercile.{part}").lower() for part in TERCILES]
            header += [f"> {each.amount:g}" for each in amounts]
            print()
            rows = [_total_row(total, len(header)) for total in totals]
            if any(total.skill for total in totals):
                header.append(line("against_normal"))
                rows = [[*row, _skill_of(total)] for row, total in zip(rows, totals, strict=True)]
            print_table(header, rows)
            for words in lean_in_words(series, result.origin.history.series(Key(series.site, series.variable))):
                print(printable(words))
        print_days(series)


def _skill_of(total: Total) -> str:
    if total.skill is None:
        return "-"
    clear = total.skill.verdict in ("better", "worse")
    return (
        f"{abs(total.skill.foresight or 0):.0%} " * clear
        + wording()(f"verdict.{total.skill.verdict.replace(' ', '_')}").lower()
    )


def _total_row(total: Total, width: int) -> list[str]:
    name = line("year_from", name=total.name) if total.kind == "year" else total.name
    if total.quantiles is None:
        return [name, *["-"] * (width - 1)]
    chances = [*total.tercile_chances, *(each.probability for each in total.exceedance or ())]
    return [name, *(figure(n, 1) for n in (total.mean, *total.quantiles.values())), *map(chance, chances)]
