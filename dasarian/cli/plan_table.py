"""A plan as tables for people. Water is in mm."""

from collections.abc import Sequence
from typing import Annotated

from typer import Option

from dasarian.cli.forecast_table import ages_at, print_heading
from dasarian.cli.printing import chance, figure, line, print_table, printable, titles
from dasarian.cli.speech import wording
from dasarian.core.language import Language
from dasarian.jobs.plan.parts import CropPlan, Planting, SitePlan
from dasarian.jobs.plan.result import PlanResult

# A schedule's columns, with their titles and decimals.
_SCHEDULE = {
    "days": ("days", 0),
    "kc": ("Kc", 2),
    "crop_use": ("crop_use", 1),
    "preparation": ("preparation", 1),
    "percolation": ("percolation", 1),
    "layer_replacement": ("layer", 1),
    "demand": ("demand", 1),
    "effective_rain": ("from_rain", 1),
    "irrigation": ("irrigation", 1),
    "irrigation_at_risk": ("at_risk", 0),
    "intake": ("intake", 2),
    "dependable_rain": ("Re", 1),
    "net_field_requirement": ("NFR", 2),
    "diversion_requirement": ("DR", 2),
}
_PADDY_ONLY = ("preparation", "percolation", "layer_replacement", "demand")


def print_plan(
    result: PlanResult, details: Annotated[bool, Option("--details", help="Add each crop's quantiles by date.")] = False
) -> None:
    print_heading(result)
    for site in result.sites:
        et0, rain = site.et0, site.rain
        print(f"\n{printable(site.site)}\n{ages_at(result, site.site)}")
        if site.skill:
            print(line("rain_skill", summary=site.skill.summary))
        print(line("years_rain", total=rain.total, dependable=rain.dependable_total))
        source = line("et0_from", method=et0.method, inputs=et0.inputs) if et0.inputs else line("et0_given")
        source = line("et0_estimated") if et0.method == "estimated" else source
        print(line("years_et0", total=et0.total, source=source), *(printable(each.text) for each in et0.assumed))
        print()
        standing = (crop.standing.advice for crop in site.crops if crop.standing)
        for advice in (*standing, *(crop.advice for crop in site.crops), site.sequence.advice):
            print(printable(advice.text))
        for note in (*site.sequence.notes, *site.notes):
            print(printable(note.text))
        if result.request.brief:
            continue
        print("", line("by_date"), line("marks"), sep="\n")
        _print_dates(result.dates, site)
        for crop in site.crops:
            if details:
                _print_plantings(crop)
            _print_schedule(crop)
        print(f"\n{line('kp01')}")


def crop_name(name: str) -> str:
    """In English it is the name that `--crop` takes."""
    t = wording()
    return name if t.language is Language.ENGLISH else t.name("grown", name)


def _print_dates(dates: Sequence[str], site: SitePlan) -> None:
    header = titles("date", "rain", "R80", "et0_a_day")
    header += [title for crop in site.crops for title in (crop_name(crop.name), "mm")]
    rows = []
    for place, date in enumerate(dates):
        row = [date, figure(site.rain.mean[place], 0), figure(site.rain.dependable[place], 0)]
        row.append(figure(site.et0.mean[place], 1))
        for planting in (crop.plantings[place] for crop in site.crops):
            row.append(chance(planting.failure) + _marks(planting))
            row.append(figure(planting.irrigation.mean, 0))
        rows.append(row)
    print_table(header, rows)


def _marks(planting: Planting) -> str:
    if planting.temperature_in_doubt:
        return "? "
    return ("i" if planting.irrigated else "*" if planting.safe else " ") + ("-" if planting.reduced else " ")


def _print_plantings(crop: CropPlan) -> None:
    index = "rain_share" if crop.definition.flooded else "wrsi"
    levels = [f"{100 * float(level):g} %" for level in crop.plantings[0].irrigation.quantiles]
    print(f"\n{line('plantings', crop=crop_name(crop.name), share=crop.failing_yield)}")
    header = titles("date", "harvest", "irrigation", *levels, "WRSI" if index == "wrsi" else index, *levels)
    rows = (
        [
            each.date,
            each.harvest,
            *(
                figure(value, 0)
                for spread in (each.irrigation, getattr(each, index), each.relative_yield)
                for value in (spread.mean, *spread.quantiles.values())
            ),
            *map(chance, (each.establishment, each.unsuitable, each.failure, each.shortfall)),
        ]
        for each in crop.plantings
    )
    header += titles("yield", *levels, "establishes", "unsuitable", "failure", "shortfall")
    print_table(header, rows, text_columns=2)


def _print_schedule(crop: CropPlan) -> None:
    schedule = crop.schedule
    columns = {name: each for name, each in _SCHEDULE.items() if crop.definition.flooded or name not in _PADDY_ONLY}
    print(f"\n{line('schedule', crop=crop_name(crop.name), planted=schedule.planted, harvest=schedule.harvest)}")
    rows = (
        [row.start, *(figure(getattr(row, name), decimals) for name, (_, decimals) in columns.items())]
        for row in schedule.dasarians
    )
    print_table(titles("dasarian", *(title for title, _ in columns.values())), rows)
