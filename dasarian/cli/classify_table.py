"""A classify answer as tables for people."""

from collections.abc import Iterator

from dasarian.classes.normals import Years
from dasarian.classes.seasons import ALL_RULES
from dasarian.cli.daily_table import onset_in_words
from dasarian.cli.forecast_table import ages_at, print_heading
from dasarian.cli.printing import chance, figure, line, print_table, printable, titles
from dasarian.cli.speech import wording
from dasarian.jobs.classify.climate import SchmidtFerguson
from dasarian.jobs.classify.months import Classed
from dasarian.jobs.classify.rainfall import Compared
from dasarian.jobs.classify.result import ClassifyResult, SiteClasses
from dasarian.jobs.classify.season_parts import Event, Length, Seasons

# A part of the answer, its column's name and the decimals of its value.
_TYPICAL = (
    ("oldeman", "rain_mm", 0),
    ("temperature", "°C", 1),
    ("humidity", "humidity_percent", 0),
    ("wind", "wind_speed", 1),
)
_RAIN = (("rain_amount", "BMKG mm", 0), ("sifat_hujan", "sifat hujan %", 0), ("imd", "IMD %", 0), ("spi", "SPI", 2))


def print_classes(result: ClassifyResult) -> None:
    if result.of == "forecast":
        print_heading(result)
        print(line("classes_key"))
    for site in result.sites:
        print(f"\n{printable(site.site)}\n{ages_at(result, site.site)}")
        if site.skill:
            print(line("rain_skill", summary=site.skill.summary))
        for said in _summary(site):
            print(said)
        _print_months(site, _TYPICAL)
        _print_months(site, _RAIN)
        if site.sifat_hujan:
            print(line("sifat_hujan"))
        if site.season:
            _print_seasons(site.season, forecast=result.of == "forecast")
        if site.undefined:
            print(f"\n{line('left_out')}")
        for part, reason in site.undefined.items():
            print(f"  {part.replace('_', ' ')}: {printable(reason)}")


def words(identifier: str) -> str:
    return wording().name("class", identifier).replace("_", " ")


def _years(years: Years | None) -> str:
    if years is None:
        return ""
    return str(years.first) if years.first == years.last else f"{years.first}-{years.last}"


def _likeliest(part: SchmidtFerguson) -> str:
    """The three likeliest classes, or the years that an observed class is from."""
    if not part.probabilities:
        return _years(part.years)
    ranked = sorted(part.probabilities.items(), key=lambda pair: -pair[1])
    return ", ".join(f"{label} {chance(share)}" for label, share in ranked[:3])


def _summary(site: SiteClasses) -> Iterator[str]:
    if (zone := site.oldeman) and zone.probabilities:
        yield "Oldeman: " + " ".join(map(printable, zone.in_words()))
    elif zone:
        runs = line("runs", wet=zone.wet_run, dry=zone.dry_run)
        basis = line(f"oldeman_{zone.basis}")
        yield f"{basis} {zone.zone} ({_years(zone.years)}): {runs}. {printable(zone.advice.text)}"
    if kind := site.schmidt_ferguson:
        lead = line("schmidt_ferguson") + (f" {line('year_alone', normal=kind.normal)}" if kind.normal else "")
        yield f"{lead} {kind.type}, {words(kind.label)} ({_likeliest(kind)}): Q = {figure(kind.q)}."


def _cell(row: Classed, decimals: int) -> str:
    if row.label is None and row.probabilities and isinstance(row, Compared) and row.usual:
        label, share = max(row.probabilities.items(), key=lambda pair: pair[1])
        usual = line("usual_chance", chance=row.usual.get(label, 0))
        return f"{'-':>5} {words(label)} {chance(share)} {usual}"
    if row.label is None:
        return "-"
    marks = "*" * getattr(row, "clipped", False) + "+" * bool(row.missing_days)
    cell = f"{figure(row.value, decimals):>5}{marks} {words(row.label)}"
    return cell if row.chance is None else f"{cell} {chance(row.chance)}"


def _print_months(site: SiteClasses, columns: tuple[tuple[str, str, int], ...]) -> None:
    present = [(part, title, decimals) for name, title, decimals in columns if (part := getattr(site, name))]
    if not present or not present[0][0].months:
        return
    header = titles(
        "month", *(f"{title}-{part.scale}" if hasattr(part, "scale") else title for part, title, _ in present)
    )
    rows = []
    for place, month in enumerate(present[0][0].months):
        name = month.start[:7] if month.start else wording().month(month.month)
        rows.append([name, *(_cell(part.months[place], decimals) for part, _, decimals in present)])
    if any(years := [_years(getattr(part, "years", None)) for part, _, _ in present]):
        rows.append([line("years"), *years])
    print()
    print_table(header, rows, text_columns=len(header))
    if any("*" in cell for row in rows for cell in row):
        print(line("clipped"))
    if any("+" in cell for row in rows for cell in row):
        print(line("few_missing"))
    months = (month for part, _, _ in present for month in part.months)
    for reason in dict.fromkeys(month.undefined for month in months if month.undefined):
        print(f"- {printable(reason)}")


def _print_seasons(season: Seasons, *, forecast: bool) -> None:
    print(f"\n{line('regime', regime=season.regime, years=_years(season.years))}")
    if season.regime == "always_wet":
        share = season.dry_spell[season.rule]
        print(line("dry_season_chance" if forecast else "dry_season_one" if share else "dry_season_none", chance=share))
    for each in season.seasons:
        print(f"\n{line('searched', name=each.name, date=each.search_from, status=each.by(season.rule).status)}")
        if each.empty and not forecast:
            print(line("missing", count=each.empty))
        elif each.gaps_in_words:
            print(printable(each.gaps_in_words))
        header = titles("rule", "", *(["median", "range", "none"] if forecast else ["observed"]), "normal", "shift")
        rows = [
            [words(rule), line(name), *_timing(getattr(each.by(rule), name), forecast=forecast)]
            for rule in dict.fromkeys((season.rule, *ALL_RULES))
            for name in ("onset", "end", "length")
        ]
        print_table(header, rows, text_columns=2)
        if each.daily:
            print(onset_in_words(each.daily))
    if season.seasons:
        print(line("leading_rule", rule=season.rule), line("smoothed_normal" if forecast else "recorded_normal"))


def _timing(event: Event | Length, *, forecast: bool) -> list[object]:
    none = event.none if isinstance(event, Event) else None
    absent = "-" if none is None else line("not_confirmed" if getattr(event, "unconfirmed", 0) > 0.5 else "none")
    against = [event.normal or "-", "-" if event.shift is None else f"{event.shift:+d}".replace("+0", "0")]
    if not forecast:
        return [event.median or absent, *against]
    ends = [str(each) for each in event.quantiles.values() if each]
    return [event.median or absent, line("span", first=ends[0], last=ends[-1]) if ends else "-", chance(none), *against]
