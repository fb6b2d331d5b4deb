"""Settles each block's unit and converts to ours. A unit that stays in doubt is asked for."""

from dataclasses import replace
from pathlib import PurePath

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import days_covered, own_step
from dasarian.core.arrays import Floats
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES, Unit, Variable
from dasarian.quality.findings import Findings, Question, unsettled
from dasarian.quality.screening import impossible, likely_unit
from dasarian.quality.units import STRONGEST_USUAL_WIND, doubted_unit
from dasarian.reading.layout.blocks import Block
from dasarian.reading.options import ReadOptions
from dasarian.reading.sources import UNIT_SYSTEMS, Source, plain
from dasarian.reading.values.loggers import proven_unit

# An answer for the leader, such as temperature, also serves the variables that share its unit, such as dew point.
_LEADERS = {"°C": "temperature", "m/s": "wind_speed", "mm/h": "rain"}
# Outside these, wind is probably in km/h and radiation in MJ/m².
_USUAL_MEDIANS = {"wind_speed": (0, STRONGEST_USUAL_WIND), "wind_gust": (0, 18), "solar_radiation": (40, 1000)}


@np.errstate(over="ignore", invalid="ignore")  # of absurd values, which the gate will remove
def in_our_units(
    blocks: list[Block], file: str, source: Source, options: ReadOptions, findings: Findings
) -> list[Block]:
    options = _for_file(options, file)
    degree_days = [block for block in blocks if len(block.values) and block.variable == "cooling_degree_days"]
    blocks = [block for block in blocks if len(block.values) and block.variable != "cooling_degree_days"]
    blocks = [_sunshine_by_day(block, file, source, options, findings) for block in blocks]
    units = [_declared(block, source, options) for block in blocks]
    likely = [None if unit else _suspect(block, source) for block, unit in zip(blocks, units, strict=True)]
    foreign = any(unit and unit.name in ("°F", "inHg") for unit in likely)
    foreign |= any(unit is not None and unit.name == "°F" for unit in units) and source.unstated != "fixed"
    in_tenths = source.tenths and any(map(_in_tenths, blocks))
    converted, assumed, degrees = [], [], "°C"
    needed: dict[str | None, Question] = {}
    doubts: dict[str | None, Question] = {}
    for block, unit, suspect in zip(blocks, units, likely, strict=True):
        variable = VARIABLES[block.variable]
        varies = variable.unit in UNIT_SYSTEMS["us"] and (foreign or source.unstated == "chosen")
        if unit is None and not ((block.values > 0) | (block.values < 0)).any():
            unit = _by_system(variable, options) or variable.units[0]
        tenths = in_tenths and variable.find_unit(f"0.1 {variable.unit}") is not None and _is_whole(block)
        if unit is None and not block.unit and not tenths:
            unit = (None if foreign else proven_unit(block, blocks, source)) or _by_system(variable, options)
            if unit is None and not (suspect or varies or _unusual(block, source)):
                unit, block.unit_known = variable.units[0], source.unstated == "fixed"
                if source.unstated == "usual" and plain(block.label) != plain(variable.name):
                    assumed.append(Message("found.read_as", column=block.label, variable=variable.name, unit=unit.name))
        if unit:
            converted.append(_converted(block, unit, file, findings))
            degrees = "°F" if unit.name == "°F" else degrees
        else:
            question = _question(
                block, variable.find_unit(f"0.1 {variable.unit}") if tenths else suspect, file, foreign=foreign
            )
            (needed if suspect or (varies and not block.unit) else doubts).setdefault(question.key, question)
    if needed or (doubts and not converted):
        raise unsettled(*(needed | doubts).values())
    for block in degree_days:  # a logger counts them in its thermometer's degrees
        unit = _declared(block, source, options) or VARIABLES[block.variable].unit_named(f"{degrees} day")
        converted.append(_converted(block, unit, file, findings))
    findings.questions += doubts.values()
    if assumed:
        findings.file("assumed", Message("found.assumed_units", columns=list(dict.fromkeys(assumed))), file)
    return converted


def leader_of(variable: str) -> str:
    return _LEADERS.get(VARIABLES[variable].unit, variable)


def _for_file(options: ReadOptions, file: str) -> ReadOptions:
    """With the units that are given as `FILE:NAME` for this file."""
    own = {
        name: unit
        for key, unit in options.units.items()
        for place, _, name in [key.rpartition(":")]
        if place and PurePath(file.partition(" [")[0]).match(place)
    }
    return options.model_copy(update={"units": options.units | own}) if own else options


def _suspect(block: Block, source: Source) -> Unit | None:
    """A column that is merely unusual under another name than ours is left out, while the rest is read."""
    if source.unstated == "fixed" or len(block.sites) > 1 or _unusual(block, source):
        return likely_unit(block.values, VARIABLES[block.variable])
    return doubted_unit(block.variable, block.values, block.times, block.step, block.sites[0])


def _sunshine_by_day(block: Block, file: str, source: Source, options: ReadOptions, findings: Findings) -> Block:
    """Tables by month or dasarian often give the period's hours or minutes, which are more than a day has."""
    if block.variable != "sunshine" or not (block.values > 24).any():
        return block
    unit = _declared(block, source, options) or (
        VARIABLES["sunshine"].units[0] if "hours" in plain(block.label) else None
    )
    if unit is None or not unit.name.endswith("/day") or np.median(block.values[block.values > 0]) * unit.scale <= 24:
        return block
    step = block.step or own_step(np.unique(block.times))
    if step.finer_than(Step.DASARIAN):
        return block
    findings.file("converted", Message("found.daily_mean", step=step), file, block.variable)
    return replace(block, values=block.values / periods.days_in(step, periods.periods_of(step, block.times)))


def _declared(block: Block, source: Source, options: ReadOptions) -> Unit | None:
    """In order: the user's unit for the column, the file's, the user's for the variable, then the source's."""
    variable = VARIABLES[block.variable]
    given = {key.strip().casefold(): unit for key, unit in options.units.items()}
    stated = variable.find_unit(block.unit) if block.unit else None
    if stated and variable.name in given and _contradicts(block, stated):
        stated = None  # the values contradict the file's word
    label = block.label.casefold()
    keys = [label, variable.name] if not stated else [label] if label not in VARIABLES else []
    for key in keys:
        if key in given:
            return variable.unit_named(given[key], f"units.{key}")
    leader = _LEADERS.get(variable.unit)
    if not stated and leader in given:
        name = VARIABLES[leader].unit_named(given[leader], f"units.{leader}").name
        return variable.find_unit(f"{name}/h" if variable.unit == "mm/h" else name)
    return stated or (None if block.unit else variable.find_unit(source.units.get(variable.name, "")))


def _contradicts(block: Block, stated: Unit) -> bool:
    variable, values = VARIABLES[block.variable], stated.convert(block.values)
    far = impossible(values, variable, block.step or Step.DAY) | (values > 600 if variable.unit == "W/m²" else False)
    return stated is variable.units[0] and bool(
        likely_unit(values, variable) or (far.mean() > 0.1 and not variable.sums)
    )


def _by_system(variable: Variable, options: ReadOptions) -> Unit | None:
    return variable.find_unit(UNIT_SYSTEMS[options.unit_system].get(variable.unit, "")) if options.unit_system else None


def _in_tenths(block: Block) -> bool:
    """NOAA's raw files show it by whole numbers: of rain, of wind, or of temperatures too high for °F."""
    tells = block.variable in ("rain", "wind_speed") or np.fmax.reduce(block.values) > 135
    return bool(tells and np.count_nonzero(block.values > 0) > 4 and _is_whole(block))


def _is_whole(block: Block) -> bool:
    return not (block.values[block.values > 0] % 1).any()


def _unusual(block: Block, source: Source) -> bool:
    """Possible in our unit, but likelier in another. Under our own name, the gate asks instead."""
    if block.variable not in _USUAL_MEDIANS or block.label == block.variable or source.unstated == "fixed":
        return False
    low, high = _USUAL_MEDIANS[block.variable]
    readings = block.values[abs(block.values) > 0]
    return bool(len(readings)) and not low <= np.median(readings) <= high


def _question(block: Block, suspect: Unit | None, file: str, *, foreign: bool) -> Question:
    variable = VARIABLES[block.variable]
    asked = variable if block.unit else VARIABLES[leader_of(variable.name)]
    suggestion = suspect.name if suspect else UNIT_SYSTEMS["us"].get(asked.unit) if foreign and not block.unit else None
    if block.unit:
        cause = Message("ask.unknown_unit", unit=block.unit)
    elif variable.sums or variable.unit == "mm/h":
        cause = Message("ask.no_unit", column=block.label)
    else:
        cause = Message("ask.no_unit_near", column=block.label, usual=np.nanmedian(block.values))
    question = Message(
        "ask.likely_unit" if suggestion else "ask.unit", cause=cause, variable=asked.name, unit=suggestion
    )
    return Question(question, "units", asked.name, tuple(unit.name for unit in asked.units), suggestion, file)


def _converted(block: Block, unit: Unit, file: str, findings: Findings) -> Block:
    ours = VARIABLES[block.variable].unit
    if unit.name == ours:
        return block
    days: Floats | float = 1.0
    if unit.per_day or unit.per_row:
        times = np.unique(block.times)
        step = block.step or own_step(times)
        days = days_covered(step, block.times, times)
    findings.file("converted", Message("found.converted", unit=unit.name, ours=ours), file, block.variable)
    return replace(block, values=unit.convert(block.values, days))
