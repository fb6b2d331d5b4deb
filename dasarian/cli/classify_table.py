"""A classify answer as tables for people."""

from collections.abc import Iterator

from dasarian.classes.normals import Years
from dasarian.classes.seasons import ALL_RULES
from dasarian.cli.daily_table import onset_in_words
from dasarian.cli.forecast_table import ages_at, print_heading
from dasarian.cli.printing import chance, figure, print_table, printable
from dasarian.cli.speech import wording
from dasarian.jobs.classify.climate import SchmidtFerguson
from dasarian.jobs.classify.months import Classed
from dasarian.jobs.classify.result import ClassifyResult, SiteClasses
from dasarian.jobs.classify.season import Event, Length, Seasons

# A part of the answer, its column's name and the decimals of its value.
_TYPICAL = (("oldeman", "rain mm", 0), ("temperature", "°C", 1), ("humidity", "humidity %", 0), ("wind", "wind m/s", 1))
_RAIN = (("rain_amount", "BMKG mm", 0), ("sifat_hujan", "sifat hujan %", 0), ("imd", "IMD %", 0), ("spi", "SPI", 2))
_BASES = {"climate": "Oldeman zone", "short_record": "Oldeman zone (from a short record)", "year": "Oldeman pattern"}


def print_classes(result: ClassifyResult) -> None:
    if result.of == "forecast":
        print_heading(result)
        print(
            "Each month has its median (as a % of normal, its mean), that value's class and the chance of that class."
        )
    for site in result.sites:
        print(f"\n{printable(site.site)}\n{ages_at(result, site.site)}")
        if site.skill:
            print(f"Rain: {printable(site.skill.summary)}")
        for line in _summary(site):
            print(line)
        _print_months(site, _TYPICAL)
        _print_months(site, _RAIN)
        if site.sifat_hujan:
            print("Sifat hujan is below normal under 85% of the mean, and above normal over 115%. It is not a tercile.")
        if site.season:
            _print_seasons(site.season, forecast=result.of == "forecast")
        if site.undefined:
            print("\nLeft out:")
        for part, reason in site.undefined.items():
            print(f"  {words(part)}: {printable(reason)}")


def words(identifier: str) -> str:
    return identifier.replace("_", " ")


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
        runs = f"{zone.wet_run} wet and {zone.dry_run} dry months in a row"
        yield f"{_BASES[zone.basis]} {zone.zone} ({_years(zone.years)}): {runs}. {printable(zone.advice.text)}"
    if kind := site.schmidt_ferguson:
        lead = (
            f"Schmidt-Ferguson type {kind.normal}. The coming year alone:" if kind.normal else "Schmidt-Ferguson type"
        )
        yield f"{lead} {kind.type}, {words(kind.label)} ({_likeliest(kind)}): Q = {figure(kind.q)}."


def _cell(row: Classed, decimals: int) -> str:
    if row.label is None:
        return "-"
    marks = "*" * getattr(row, "clipped", False) + "+" * bool(row.missing_days)
    cell = f"{figure(row.value, decimals):>5}{marks} {words(row.label)}"
    return cell if row.chance is None else f"{cell} {chance(row.chance)}"


def _print_months(site: SiteClasses, columns: tuple[tuple[str, str, int], ...]) -> None:
    present = [(part, title, decimals) for name, title, decimals in columns if (part := getattr(site, name))]
    if not present or not present[0][0].months:
        return
    header = ["month", *(f"{title}-{part.scale}" if hasattr(part, "scale") else title for part, title, _ in present)]
    rows = []
    for place, month in enumerate(present[0][0].months):
        name = month.start[:7] if month.start else wording().month(month.month)
        rows.append([name, *(_cell(part.months[place], decimals) for part, _, decimals in present)])
    if any(years := [_years(getattr(part, "years", None)) for part, _, _ in present]):
        rows.append(["years", *years])
    print()
    print_table(header, rows, text_columns=len(header))
    if any("*" in cell for row in rows for cell in row):
        print("* At the limit of the index.")
    if any("+" in cell for row in rows for cell in row):
        print("+ A day or a few are missing, which could hardly change the class.")
    months = (month for part, _, _ in present for month in part.months)
    for reason in dict.fromkeys(month.undefined for month in months if month.undefined):
        print(f"- {printable(reason)}")


def _print_seasons(season: Seasons, *, forecast: bool) -> None:
    print(f"\nRainy season: {words(season.regime)}, by the normals of {_years(season.years)}.")
    if season.regime == "always_wet":
        share = season.dry_spell[season.rule]
        held = f"The chance of one is {chance(share)}" if forecast else f"There was {'one' if share else 'none'}"
        print(f"A dry season is not usual here. {held} in these twelve months.")
    for each in season.seasons:
        print(f"\n{each.name}, searched from {each.search_from}: {words(each.by(season.rule).status)}.")
        if each.empty and not forecast:
            print(f"{each.empty} dasarian(s) are missing.")
        elif each.gaps_in_words:
            print(printable(each.gaps_in_words))
        header = ["rule", "", *(["median", "range", "none"] if forecast else ["observed"]), "normal", "shift"]
        rows = [
            [rule, name, *_timing(getattr(each.by(rule), name), forecast=forecast)]
            for rule in dict.fromkeys((season.rule, *ALL_RULES))
            for name in ("onset", "end", "length")
        ]
        print_table(header, rows, text_columns=2)
        if each.daily:
            print(onset_in_words(each.daily))
    if season.seasons:
        print(f"The {season.rule} rule leads here. Lengths and shifts are in dasarians.")


def _timing(event: Event | Length, *, forecast: bool) -> list[object]:
    none = event.none if isinstance(event, Event) else None
    absent = "-" if none is None else "not confirmed" if getattr(event, "unconfirmed", 0) > 0.5 else "none"
    against = [event.normal or "-", "-" if event.shift is None else f"{event.shift:+d}".replace("+0", "0")]
    if not forecast:
        return [event.median or absent, *against]
    ends = [str(each) for each in event.quantiles.values() if each]
    return [event.median or absent, f"{ends[0]} to {ends[-1]}" if ends else "-", chance(none), *against]
