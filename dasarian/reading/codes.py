"""Cells that are not readings: missing-value codes, traces, blanks and text."""

from dataclasses import replace

import numpy as np

from dasarian.errors import InputError
from dasarian.reading.blocks import Block
from dasarian.reading.numbers import Cell, number_in
from dasarian.reading.options import ReadOptions
from dasarian.reading.report import Findings
from dasarian.reading.sources import Source
from dasarian.screening import missing_codes

_SHOWS_AN_OBSERVER = ("temperature", "temperature_min", "temperature_max", "humidity")


def decoded(blocks: list[Block], source: Source, options: ReadOptions, findings: Findings) -> list[Block]:
    """Sets each code to the value that it stands for, and marks its kind."""
    declared = [code for text in options.missing if (code := number_in(text.strip())) is not None]
    blocks = [_without_codes(block, source, declared, findings) for block in blocks]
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
    values, kinds = block.values.copy(), block.kinds.copy()
    unreadable = kinds == Cell.UNREADABLE
    if unreadable.any() and unreadable.sum() > (kinds == Cell.NUMBER).sum() / 2:
        place = findings.place(block.rows[np.argmax(unreadable)])
        cure = f"Give plain numbers, name a code with --missing, or leave it out with --column '{block.label}=ignore'."
        raise InputError(f"{unreadable.sum():,} cells of {block.label!r} are not numbers.", str(place), cure)
    if source.trace_code:
        kinds[values == source.trace_code] = Cell.TRACE
    kinds[missing_codes(values, block.variable) | (bool(declared) and np.isin(values, declared))] = Cell.MISSING
    if kinds.any():
        if block.variable != "rain":
            kinds[kinds == Cell.TRACE] = Cell.MISSING
        values[kinds == Cell.MISSING], values[kinds == Cell.TRACE] = np.nan, 0
    return replace(block, values=values, kinds=kinds)
