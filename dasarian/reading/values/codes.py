"""Cells that are not readings: missing-value codes, traces, blanks and text."""

from dataclasses import replace

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.quality.findings import Findings, Question, unsettled
from dasarian.quality.screening import missing_codes
from dasarian.reading.layout.blocks import Block
from dasarian.reading.options import ReadOptions
from dasarian.reading.parsing.numbers import Cell, number_in
from dasarian.reading.sources import Source

_SHOWS_AN_OBSERVER = ("temperature", "temperature_min", "temperature_max", "humidity")


def decoded(blocks: list[Block], source: Source, options: ReadOptions, findings: Findings) -> list[Block]:
    """Sets each code to the value that it stands for, and marks its kind."""
    declared = [code for text in options.missing if (code := number_in(text.strip())) is not None]
    blocks = [_without_codes(block, source, [*declared, *source.missing_codes], findings) for block in blocks]
    for block in () if options.decimal else blocks:
        _check_thousands(block, findings)
    if options.blank_rain == "gap" or not (options.blank_rain or source.blank_rain_is_dry):
        return blocks
    observed = [block.rows[~np.isnan(block.values)] for block in blocks if block.variable in _SHOWS_AN_OBSERVER]
    for rain in (block for block in blocks if block.variable == "rain" and (observed or options.blank_rain)):
        dry = rain.kinds == Cell.BLANK
        if observed:
            dry &= np.isin(rain.rows, np.concatenate(observed), kind="sort")
        rain.values[dry], rain.kinds[dry] = 0, Cell.DRY
    return blocks


def _without_codes(block: Block, source: Source, declared: list[float], findings: Findings) -> Block:
    # A view may be of the caller's data. A grid's values are our own, and too many to copy for nothing.
    values, kinds = np.require(block.values, requirements=["OWNDATA", "WRITEABLE"]), block.kinds.copy()
    unreadable = kinds == Cell.UNREADABLE
    if unreadable.any() and unreadable.sum() > (kinds == Cell.NUMBER).sum() / 2:
        place = findings.place(block.rows[np.argmax(unreadable)])
        answer = {block.label: "ignore"}
        raise InputError("read.not_numbers", place.named, count=unreadable.sum(), column=block.label, answer=answer)
    if source.trace_code:
        _ungroup_codes(values)
        kinds[values == source.trace_code] = Cell.TRACE
    kinds[missing_codes(values, block.variable) | (bool(declared) and np.isin(values, declared))] = Cell.MISSING
    if kinds.any():
        if block.variable != "rain":
            kinds[kinds == Cell.TRACE] = Cell.MISSING
        values[kinds == Cell.MISSING], values[kinds == Cell.TRACE] = np.nan, 0
    return replace(block, values=values, kinds=kinds)


def _has_thousandths(values: Floats) -> bool:
    return bool((abs(values - values.clip(-1e6, 1e6).round(2)) > 1e-6).any())


def _ungroup_codes(values: Floats) -> None:
    """With a thousands mark the codes are 8.888 and 9.999, among readings that never have three decimals."""
    grouped = (values == 8.888) | (values == 9.999)
    if grouped.any() and not _has_thousandths(values[~grouped]):
        values[grouped] = np.rint(1000 * values[grouped])


def _check_thousands(block: Block, findings: Findings) -> None:
    """Among whole hundreds of mm, 1.204 is likelier to be 1,204 than a little over 1."""
    if block.variable != "rain" or not ((block.values >= 300) & (block.values < 1000)).any():
        return
    if any(((part >= 10) & (part > np.floor(part))).any() for part in np.array_split(block.values, 16)):
        return
    broken = np.flatnonzero(block.values > np.floor(block.values))
    if _has_thousandths(odd := block.values[broken]) and odd.min() > 1:
        question = Message("ask.point", example=f"{odd[0]:.3f}")
        raise unsettled(Question(question, "decimal", choices=(".", ","), file=findings.place(block.rows[0]).file))
