"""A classify answer as tables for people."""

from collections.abc import Iterator, Mapping
from typing import Any

from dasarian.cli.forecast_table import age_of, print_heading
from dasarian.cli.printing import figure, percent, print_table, printable

Part = Mapping[str, Any]
# A part of the answer, its column's name and the decimals of its value.
_TYPICAL = (("oldeman", "rain mm", 0), ("temperature", "°C", 1), ("humidity", "humidity %", 0), ("wind", "wind m/s", 1))
_RAIN = (("rain_amount", "BMKG mm", 0), ("sifat_hujan", "sifat hujan %", 0), ("imd", "IMD %", 0), ("spi", "SPI", 2))
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_BASES = {"climate": "Oldeman zone", "short_record": "Oldeman zone (from a short record)", "year": "Oldeman pattern"}


def print_classes(answer: Part) -> None:
    if answer["of"] == "forecast":
        print_heading(answer)
        print("Each month has its median, that value's class and the chance of that class.")
    for site in answer["sites"]:
        print(f"\n{printable(site['site'])}\n{age_of(site['last_observation'])}")
        if site["skill"]:
            print(f"Rain: {site['skill']['summary']}")
        for line in _summary(site):
            print(line)
        _print_months(site, _TYPICAL)
        _print_months(site, _RAIN)
        if site["season"]:
            _print_seasons(site["season"], forecast=answer["of"] == "forecast")
        if site["undefined"]:
            print("\nLeft out:")
        for part, reason in site["undefined"].items():
            print(f"  {words(part)}: {reason}")


def words(identifier: str) -> str:
    return identifier.replace("_", " ")


def _years(years: Part) -> str:
    return str(years["first"]) if years["first"] == years["last"] else f"{years['first']}-{years['last']}"


def _likeliest(part: Part) -> str:
    """The three likeliest classes, or the years that an observed class is from."""
    if not part["probabilities"]:
        return _years(part["years"])
    ranked = sorted(part["probabilities"].items(), key=lambda pair: -pair[1])
    return ", ".join(f"{label} {percent(chance)}" for label, chance in ranked[:3])


def _summary(site: Part) -> Iterator[str]:
    if zone := site["oldeman"]:
        runs = f"{zone['wet_run']} wet and {zone['dry_run']} dry months in a row"
        yield f"{_BASES[zone['basis']]} {zone['zone']} ({_likeliest(zone)}): {runs}. {zone['advice']['text']}"
        if normal := zone["normal"]:
            yield f"The zone of the monthly means of {_years(normal['years'])} is {normal['zone']}."
    if kind := site["schmidt_ferguson"]:
        name = f"{kind['type']}, {words(kind['label'])}"
        yield f"Schmidt-Ferguson type {name} ({_likeliest(kind)}): Q = {figure(kind['q'])}."


def _cell(row: Part | None, decimals: int) -> str:
    if row is None or row["label"] is None:
        return "-"
    chance = f" {percent(row['probabilities'].get(row['label'], 0))}" if row["probabilities"] else ""
    return f"{figure(row['value'], decimals):>5}{'*' * row.get('clipped', False)} {words(row['label'])}{chance}"


def _print_months(site: Part, columns: tuple[tuple[str, str, int], ...]) -> None:
    present = [(site[part], title, decimals) for part, title, decimals in columns if site[part]]
    if not present or not present[0][0]["months"]:
        return
    header = ["month", *(f"{title}-{part['scale']}" if "scale" in part else title for part, title, _ in present)]
    rows = []
    for place, month in enumerate(present[0][0]["months"]):
        name = month["start"][:7] if month["start"] else _MONTHS[place]
        rows.append([name, *(_cell(part["months"][place], decimals) for part, _, decimals in present)])
    if any(part.get("years") for part, _, _ in present):
        rows.append(["years", *(_years(part["years"]) if part.get("years") else "" for part, _, _ in present)])
    print()
    print_table(header, rows, text_columns=len(header))
    if any("*" in cell for row in rows for cell in row):
        print("* At the limit of the index.")
    months = (month for part, _, _ in present for month in part["months"])
    for reason in dict.fromkeys(month["undefined"] for month in months if month["undefined"]):
        print(f"- {reason}")


def _print_seasons(season: Part, *, forecast: bool) -> None:
    print(f"\nRainy season: {words(season['regime'])}, by the normals of {_years(season['years'])}.")
    if season["regime"] == "always_wet":
        chance = season["dry_spell"]["strict"]
        held = f"The chance of one is {percent(chance)}" if forecast else f"There was {'one' if chance else 'none'}"
        print(f"A dry season is not usual here. {held} in these twelve months.")
    for each in season["seasons"]:
        filled = " and filled from earlier years" * forecast
        gaps = f"; {each['gaps']} dasarian(s) are missing{filled}" * bool(each["gaps"])
        print(f"\nSearched from {each['search_from']}: {words(each['strict']['status'])}{gaps}.")
        header = ["rule", "", *(["median", "range", "none"] if forecast else ["observed"]), "normal", "shift"]
        rows = [
            [rule, name, *_timing(each[rule][name], forecast=forecast)]
            for rule in ("strict", "alternative")
            for name in ("onset", "end", "length")
        ]
        print_table(header, rows, text_columns=2)
    if season["seasons"]:
        print("Lengths and shifts are in dasarians.")


def _timing(event: Part, *, forecast: bool) -> list[object]:
    absent = "none" if event.get("none", 0) > 0.5 else "not confirmed" if "none" in event else "-"
    against = [event["normal"] or "-", "-" if event["shift"] is None else f"{event['shift']:+d}".replace("+0", "0")]
    if not forecast:
        return [event["median"] or absent, *against]
    ends = [str(each) for each in event["quantiles"].values() if each]
    spread = f"{ends[0]} to {ends[-1]}" if ends else "-"
    return [event["median"] or absent, spread, percent(event.get("none")), *against]
