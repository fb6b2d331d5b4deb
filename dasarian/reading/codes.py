"""Cells that are not readings: missing-value codes, traces, blanks and text."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dasarian.arrays import Flags
from dasarian.errors import InputError
from dasarian.reading.layouts import Block
from dasarian.reading.numbers import Cell, number_in
from dasarian.reading.options import ReadOptions
from dasarian.reading.report import Findings, Kind
from dasarian.reading.sources import MISSING_CODES, Source

_SHOWS_AN_OBSERVER = ("temperature", "temperature_min", "temperature_max", "humidity")


def decoded(blocks: list[Block], source: Source, options: ReadOptions, findings: Findings) -> list[Block]:
    blocks = list(_without_codes(blocks, source, options, findings))
    if options.blank_rain == "gap" or not (options.blank_rain or source.blank_rain_is_dry):
        return blocks
    for rain in (block for block in blocks if block.variable == "rain"):
        observed = [block.rows[~np.isnan(block.values)] for block in blocks if block.variable in _SHOWS_AN_OBSERVER]
        if observed:
            dry = (rain.kinds == Cell.BLANK) & np.isin(rain.rows, np.concatenate(observed), kind="sort")
            rain.values[dry] = 0
            message = "blank beside a temperature or humidity: read as dry (--blank-rain gap keeps them as gaps)."
            _note("blank_rain", message, rain, dry, findings)
    return blocks


def _without_codes(blocks: list[Block], source: Source, options: ReadOptions, findings: Findings) -> Iterator[Block]:
    declared = [code for text in options.missing if (code := number_in(text.strip())) is not None]
    for block in blocks:
        values, kinds, is_rain = block.values, block.kinds, block.variable == "rain"
        coded = (values <= -99) | (values >= 9999)
        coded[coded] = np.isin(values[coded], MISSING_CODES)
        coded |= (kinds == Cell.MISSING) | np.isin(values, declared)
        trace = ((kinds == Cell.TRACE) | (values == (source.trace_code or np.nan))) & ~coded
        unreadable = kinds == Cell.UNREADABLE
        if unreadable.sum() > max(2, (kinds == Cell.NUMBER).sum() / 4):
            place = findings.place(block.rows[np.argmax(unreadable)])
            cure = (
                f"Give plain numbers, name a code with --missing, or leave it out with --column '{block.label}=ignore'."
            )
            raise InputError(f"{unreadable.sum():,} cells of {block.label!r} are not numbers.", str(place), cure)
        _note("unreadable", "text where a number belongs: a gap.", block, unreadable, findings)
        _note("missing_code", "a missing-value code: a gap.", block, coded if is_rain else coded | trace, findings)
        if is_rain:
            _note("trace", "a trace, too little to measure: read as 0.", block, trace, findings)
        yield replace(block, values=np.where(trace, 0 if is_rain else np.nan, np.where(coded, np.nan, values)))


def _note(kind: Kind, message: str, block: Block, flagged: Flags, findings: Findings) -> None:
    """One note for each site."""
    at = np.flatnonzero(flagged)
    at = at[np.argsort(block.site_codes[at], kind="stable")]
    for part in np.split(at, np.flatnonzero(np.diff(block.site_codes[at])) + 1) if len(at) else []:
        findings.rows(kind, message, block.rows[part], block.sites[block.site_codes[part[0]]].name, block.variable)
