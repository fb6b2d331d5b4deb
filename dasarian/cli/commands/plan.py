from typing import Annotated, Any

from typer import Option

from dasarian.cli import options as shared
from dasarian.cli.groups import with_groups
from dasarian.cli.inputs import HistoryOptions
from dasarian.crops.conditions import MEANINGS, Conditions
from dasarian.errors import InputError

_CROP_HELP = (
    "paddy, paddy-long, maize, soybean, groundnut, wheat or cotton. Edit one as maize:stages=15,30,35,20, or define "
    "one as bean:kc=0.4,1.05,0.35:stages=10,20,25,10. Repeatable. Default: paddy, maize and soybean."
)


def _condition(name: str, metavar: str) -> Any:
    return Option(metavar=metavar, help=MEANINGS[name])


@with_groups
def plan(
    crop: Annotated[list[str] | None, Option(metavar="NAME", help=_CROP_HELP)] = None,
    risk: Annotated[float, _condition("risk", "P")] = Conditions.risk,
    water_supply: Annotated[float, _condition("water_supply", "MM")] = Conditions.water_supply,
    failure_below: Annotated[float, _condition("failure_below", "N")] = Conditions.failure_below,
    soil_capacity: Annotated[float, _condition("soil_capacity", "MM")] = Conditions.soil_capacity,
    percolation: Annotated[float, _condition("percolation", "MM")] = Conditions.percolation,
    preparation_days: Annotated[int, _condition("preparation_days", "N")] = Conditions.preparation_days,
    preparation_water: Annotated[float, _condition("preparation_water", "MM")] = Conditions.preparation_water,
    layer_replacement: Annotated[float, _condition("layer_replacement", "MM")] = Conditions.layer_replacement,
    efficiency: Annotated[float, _condition("efficiency", "SHARE")] = Conditions.efficiency,
    effective_rain: Annotated[str, _condition("effective_rain", "METHOD")] = Conditions.effective_rain,
    et0: Annotated[str | None, Option(metavar="MM,MM,...", help="Your own ET0 a day, for 12 months.")] = None,
    et0_method: Annotated[str, _condition("et0_method", "METHOD")] = Conditions.et0_method,
    wind_height: Annotated[float | None, _condition("wind_height", "M")] = Conditions.wind_height,
    coastal: Annotated[bool, Option("--coastal", help=MEANINGS["coastal"])] = False,
    latitude: Annotated[float | None, Option(metavar="DEGREES", help="Of every site. South is below 0.")] = None,
    elevation: Annotated[float | None, Option(metavar="M", help="Of every site.")] = None,
    details: Annotated[bool, Option("--details", help="Add each crop's quantiles by date.")] = False,
    output_format: shared.OutputFormat = shared.Format.TABLE,
    *,
    inputs: HistoryOptions,
) -> None:
    """Find each crop's planting window, its water need and its chance of failure, and the best sequence of crops."""
    given = dict(locals())
    from dasarian.cli.plan_table import print_plan
    from dasarian.cli.printing import print_json, print_warnings
    from dasarian.crops.answer import plan as plan_sites
    from dasarian.crops.catalog import DEFAULT_CROPS
    from dasarian.series import Site

    as_table = output_format is shared.Format.TABLE
    given["et0"] = None if et0 is None else shared.numbers(et0, "--et0")
    conditions = Conditions(**{name: given[name] for name in MEANINGS})
    crops = [_crop(text) for text in crop or DEFAULT_CROPS]
    history = inputs.history(from_today=as_table)
    for name in history.selected:
        history.observations.add_site(Site(name, latitude, elevation=elevation))
    answer = plan_sites(history, crops, conditions, family=inputs.family)
    print_warnings(answer["warnings"])
    if as_table:
        print_plan(answer, details=details)
    else:
        print_json(answer)


def _crop(text: str) -> dict[str, Any]:
    """NAME, then any number of :FIELD=VALUE."""
    name, *edits = text.split(":")
    crop: dict[str, Any] = {"name": name}
    for field, _, value in (edit.partition("=") for edit in edits):
        if field in ("kc", "stages"):
            crop[field] = shared.numbers(value, f"--crop {field}", int if field == "stages" else float)
        elif field in ("root_depth", "depletion", "value", "min_temperature"):
            crop[field] = shared.number(value, f"--crop {field}")
        elif field == "flooded":
            if value not in ("true", "false"):
                raise InputError(f"{value[:40]!r} cannot be read.", "--crop flooded", "Use true or false.")
            crop[field] = value == "true"
        else:
            crop[field] = value
    return crop
