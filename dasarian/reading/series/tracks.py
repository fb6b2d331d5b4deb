"""Joins the blocks of all files into one track for each site and variable, in local time and in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dasarian.core import periods
from dasarian.core.aggregation import own_step
from dasarian.core.arrays import Times
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Key, Site
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import MOST_PLACES, Findings, Note, Question, unsettled
from dasarian.quality.track import Track
from dasarian.reading.layout.blocks import Block
from dasarian.reading.parsing.numbers import Cell

# Fewer rows than this do not show their step, but the rest of their table does.
_FEW_ROWS = 12
_REPEAT = Message("found.repeat")


@dataclass(frozen=True)
class CellTrack(Track):
    """With what kind of cell each reading was."""

    kinds: NDArray[np.int8]


def tracks_of(
    blocks: Iterable[Block], sites: dict[str, Site], step: Step | None, corrected_from: int, findings: Findings
) -> list[CellTrack]:
    """`step` is the user's word on the rows' own step. `sites` learns the offset of a site whose times carry one.

    Rows whose origin is `corrected_from` or later replace the others.
    """
    pieces: dict[Key, list[Block]] = defaultdict(list)
    context: dict[Key, list[Times]] = defaultdict(list)
    for block in blocks:
        table_times, last = None, block
        for name, piece in _by_site(block):
            key = Key(name, block.variable)
            if piece.offsets is not None:
                piece = replace(piece, times=_local(piece, name, sites, findings))
            if piece.step or step:
                piece.step = piece.step or step
            elif len(piece.times) >= _FEW_ROWS:
                # Neighbouring sites often have the same dates.
                same = last.step and last.times.tobytes() == piece.times.tobytes()
                piece.step, last = last.step if same else own_step(_ascending(piece.times)), piece
            else:
                table_times = np.unique(block.times) if table_times is None else table_times
                context[key].append(piece.times if len(block.sites) == 1 else table_times[:100])
            pieces[key].append(piece)
    order, variables = {name: number for number, name in enumerate(sites)}, list(VARIABLES)
    keys = sorted(pieces, key=lambda key: (order[key.site], variables.index(key.variable)))
    return [_joined(key, pieces[key], context[key], corrected_from, findings) for key in keys]


def _rises(times: Times) -> bool:
    seconds = times.view(np.int64)
    return bool((seconds[1:] > seconds[:-1]).all())


def _ascending(times: Times) -> Times:
    return times if _rises(times) else np.unique(times)


def _by_site(block: Block) -> Iterator[tuple[str, Block]]:
    if len(block.sites) == 1:
        yield block.sites[0].name, block
        return
    if (np.diff(block.site_codes) < 0).any():
        block = block.only(np.argsort(block.site_codes.astype(np.min_scalar_type(len(block.sites))), kind="stable"))
    edges = [0, *(np.flatnonzero(np.diff(block.site_codes)) + 1).tolist(), len(block.site_codes)]
    for first, stop in pairwise(edges):
        yield block.sites[block.site_codes[first]].name, block.only(slice(first, stop))


def _local(block: Block, name: str, sites: dict[str, Site], findings: Findings) -> Times:
    offsets = np.asarray(block.offsets)
    if np.isnan(offsets).all():
        return block.times
    file, local = findings.place(block.rows[0]).file, sites[name].utc_offset
    if local is None:
        stated = offsets[~np.isnan(offsets) & (offsets != 0)]
        if not len(stated):
            raise unsettled(Question(Message("ask.timezone"), "timezone", file=file))
        local = float(stated.min())
        sites[name] = replace(sites[name], utc_offset=local)
    shift = np.nan_to_num(local - offsets)
    if shift.any():
        findings.file("converted", Message("found.local_time", offset=local), file)
    return block.times + np.rint(3600 * shift).astype("timedelta64[s]")


def _joined(key: Key, pieces: list[Block], context: list[Times], corrected_from: int, findings: Findings) -> CellTrack:
    steps = {piece.step: piece.rows[0] for piece in pieces if piece.step}
    if len(steps) > 1:
        (one, here), (other, there), *_ = ((step, findings.place(row).file) for step, row in steps.items())
        raise InputError("read.two_steps", here, series=key, step=one, other=other, file=there)
    step = next(iter(steps)) if steps else own_step(np.unique(np.concatenate(context)))
    columns = zip(*((piece.times, piece.values, piece.kinds, piece.rows) for piece in pieces), strict=True)
    times, values, kinds, rows = (np.concatenate(arrays) if len(arrays) > 1 else arrays[0] for arrays in columns)
    if len(pieces) > 1 and _dated_apart(pieces, step, times, corrected=rows.max() >= corrected_from):
        times = periods.starts_of(step, periods.periods_of(step, times))
    unit_known = all(piece.unit_known for piece in pieces)
    if _rises(times):
        return CellTrack(*key, step, times, values, rows, unit_known, kinds)
    order = np.argsort(times, kind="stable")
    if rows.max() >= corrected_from:
        # A month or a dasarian may be dated by any of its days.
        places = times if step.finer_than(Step.DASARIAN) else periods.periods_of(step, times)
        stale = (rows < corrected_from) & np.isin(places, places[(rows >= corrected_from) & ~np.isnan(values)])
        findings.rows("corrected", Message("found.corrected"), rows[stale], *key)
        order = order[~stale[order]]
    track = CellTrack(*key, step, times[order], values[order], rows[order], unit_known, kinds[order])
    return _without_repeats(track, findings)


def _dated_apart(pieces: list[Block], step: Step, times: Times, *, corrected: bool) -> bool:
    """Whether tables of one row a period overlap, but date their rows differently, as by 07:00 and by the day alone.

    Their rows are then repeats, which must not be added up. Tables for two times of day are parts of that day.
    """
    if step is Step.HOUR or np.diff(periods.periods_of(step, _ascending(times))).all():
        return False
    own = [np.unique(piece.times) for piece in pieces]
    if not all(np.diff(periods.periods_of(step, each)).all() for each in own):
        return False
    return corrected or step is not Step.DAY or any((each == each.astype("datetime64[D]")).all() for each in own)


def _without_repeats(track: CellTrack, findings: Findings) -> CellTrack:
    """Equal repeats count once, and a number beats a blank. Different numbers leave a gap."""
    firsts = np.flatnonzero(np.append(True, track.times[1:] != track.times[:-1]))
    if len(firsts) == len(track.times):
        return track
    sizes = np.diff(firsts, append=len(track.times))
    measured = np.where(track.kinds == Cell.DRY, np.nan, track.values)
    low, high = np.fmin.reduceat(measured, firsts), np.fmax.reduceat(track.values, firsts)
    conflict = (high > low) & ~np.isclose(high, low, rtol=1e-9, atol=1e-6)
    subject = track.site, track.variable
    findings.rows("repeat", _REPEAT, track.rows[firsts[(sizes > 1) & ~conflict] + 1], *subject)
    if conflict.any():
        rows = track.rows[np.repeat(conflict, sizes)]
        places = tuple(map(findings.place, rows[:MOST_PLACES]))
        at = int(np.argmax(conflict))
        when = np.datetime_as_string(track.times[firsts[at]], "m").removesuffix("T00:00")
        example = {"when": when, "low": low[at], "high": high[at]}
        if conflict.sum() > max(10, len(firsts) / 4):
            example |= {"count": conflict.sum(), "series": Key(*subject), "place": places[1].named}
            raise InputError("read.many_repeats", places[0].named, answer={"NAME": "site"}, **example)
        message = Message("found.conflict", **example)
        findings.notes.append(Note("conflict", message, *subject, int(conflict.sum()), places))
    values = np.where(conflict, np.nan, np.where(np.isnan(low), high, low))
    kinds = np.where(np.isnan(low), *(either.reduceat(track.kinds, firsts) for either in (np.maximum, np.minimum)))
    return replace(track, times=track.times[firsts], values=values, rows=track.rows[firsts], kinds=kinds)
