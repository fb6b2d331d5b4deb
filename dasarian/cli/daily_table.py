"""Days, and what is read from them, as tables for people."""

from typing import TYPE_CHECKING

from dasarian.cli.printing import figure, print_table, printable
from dasarian.cli.speech import wording
from dasarian.core.messages import Message
from dasarian.jobs.daily.risks import DayRisks
from dasarian.jobs.daily.tables import dates_from
from dasarian.jobs.forecast.result import SeriesForecast

if TYPE_CHECKING:
    from dasarian.jobs.daily.onset import DailyOnset
    from dasarian.jobs.weather.result import WeatherResult

MOST_PATHS, MOST_DAYS = 8, 31


def print_days(series: SeriesForecast) -> None:
    t = wording()
    if risks := series.day_risks:
        header = [t("daily.spell_of", days=each.days) for each in risks[0].dry_spells]
        header += [t("daily.over_amount", amount=each.amount, unit=series.unit) for each in risks[0].days_over]
        print(f"\n{t('daily.risks_heading')}")
        print_table(["", *header], map(_chances, risks))
    if daily := series.daily:
        shown, (paths, days) = daily.samples[:MOST_PATHS, :MOST_DAYS].T, daily.samples.shape
        print(f"\n{t.say(Message('daily.some_days', paths=paths, days=days))}")
        header = [t("daily.date"), *(t("column.path", number=n + 1) for n in range(shown.shape[1]))]
        rows = zip(dates_from(daily.start, len(shown)), shown.tolist(), strict=True)
        print_table(header, ([date, *(figure(each, 1) for each in values)] for date, values in rows))


def _chances(window: DayRisks) -> list[str]:
    t = wording()
    events = [(each.probability, each.normal) for each in window.dry_spells]
    events += [(each.probability, each.normal) for each in window.days_over]
    name = f"{window.start}..{window.end}" if window.kind == "year" else window.name
    return [name, *(t.chance(chance) + ("" if past is None else f" ({t.chance(past)})") for chance, past in events)]


def onset_in_words(onset: "DailyOnset") -> str:
    t, dates = wording(), sorted(filter(None, onset.quantiles.values()))
    if onset.median is None:
        return t("daily.onset_hidden" if onset.unconfirmed else "daily.onset_never")
    words = [t("daily.onset", date=onset.median)]
    if dates and dates[0] != dates[-1]:
        words.append(t("daily.onset_range", first=dates[0], last=dates[-1]))
    if onset.normal:
        words.append(t("daily.onset_normal", date=onset.normal))
    if onset.none:
        words.append(t("daily.onset_none", chance=onset.none))
    if onset.source == "generic":
        words.append(t("daily.generic_short"))
    return " ".join(words)


def print_weather(result: "WeatherResult") -> None:
    for site in result.sites:
        paths, count = site.days["rain"].shape
        last = dates_from(site.start, count)[-1]
        print(printable(Message("weather.summary", site=site.site, paths=paths, first=site.start, last=last)))
        for note in site.notes:
            print(f"  {printable(note)}")
    if not result.sites:  # the last part
        print(f"\n{printable(Message('weather.not_written'))}")
