"""Joins the blocks of all files into one track for each site and variable, in local time and in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import pairwise

import numpy as np

from dasarian.aggregation import own_step
from dasarian.arrays import Floats, Ints, Times
from dasarian.errors import InputError
from dasarian.reading.layouts import Block
from dasarian.reading.report import MOST_PLACES, Findings, Note, Question, unsettled
from dasarian.series import Key, Site
from dasarian.steps import Step


@dataclass(frozen=True)
class Track:
    """One site's readings of one variable. `step` is the finest that they can fill."""

    site: str
    variable: str
    step: Step
    times: Times
    values: Floats
    rows: Ints


def standard_offset(zone: tzinfo) -> float:
    """Hours east of UTC without summer time, which would repeat and skip hours."""
    now = datetime.now(UTC).astimezone(zone)
    return ((now.utcoffset() or timedelta()) - (now.dst() or timedelta())) / timedelta(hours=1)


def tracks_of(blocks: Iterable[Block], sites: dict[str, Site], findings: Findings) -> list[Track]:
    """`sites` learns the offset of a site whose times carry one."""
    pieces: dict[Key, list[Track]] = defaultdict(list)
    for block in blocks:
        usual = None
        for name, piece in _by_site(block):
            times = piece.times if piece.offsets is None else _local(piece, name, sites, findings)
            if block.step is None and len(times) < 12:
                # A few rows do not show their step, but the rest of their table does.
                usual = usual or own_step(np.unique(block.times))
            step = block.step or (usual if usual and len(times) < 12 else own_step(_ascending(times)))
            pieces[Key(name, block.variable)].append(Track(name, block.variable, step, times, piece.values, piece.rows))
    order = {name: number for number, name in enumerate(sites)}
    return [_joined(pieces[key], findings) for key in sorted(pieces, key=lambda key: order[key.site])]


def _ascending(times: Times) -> Times:
    return times if (times[1:] > times[:-1]).all() else np.unique(times)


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
            question = "The times are in UTC, and days are counted in local time. Which zone is the site in (+7, say)?"
            raise unsettled(Question(question, "timezone", file=file))
        local = float(stated.min())
        sites[name] = replace(sites[name], utc_offset=local)
    shift = np.nan_to_num(local - offsets)
    if shift.any():
        findings.file("converted", f"Times were moved to local time, UTC{local:+g}.", file)
    return block.times + np.rint(3600 * shift).astype("timedelta64[s]")


def _joined(pieces: list[Track], findings: Findings) -> Track:
    track = pieces[0]
    if len(pieces) > 1:
        longest = max(pieces, key=lambda piece: len(piece.times))
        for other in pieces:
            if other.step is not longest.step and len(other.times) > 1:
                files = [findings.place(piece.rows[0]).file for piece in (longest, other)]
                problem = f"{track.site} {track.variable} is by {other.step} here, but by {longest.step} in {files[0]}."
                raise InputError(problem, files[1], "Bring them to one step with `dasarian read --step`.")
        arrays = (np.concatenate([getattr(piece, name) for piece in pieces]) for name in ("times", "values", "rows"))
        track = Track(track.site, track.variable, longest.step, *arrays)
    if not (track.times[1:] > track.times[:-1]).all():
        order = np.argsort(track.times, kind="stable")
        track = replace(track, times=track.times[order], values=track.values[order], rows=track.rows[order])
        track = _without_repeats(track, findings)
    return track


def _without_repeats(track: Track, findings: Findings) -> Track:
    """Equal repeats count once, and a number beats a blank. Different numbers leave a gap."""
    firsts = np.flatnonzero(np.append(True, track.times[1:] != track.times[:-1]))
    if len(firsts) == len(track.times):
        return track
    sizes = np.diff(firsts, append=len(track.times))
    low, high = np.fmin.reduceat(track.values, firsts), np.fmax.reduceat(track.values, firsts)
    conflict = (high > low) & ~np.isclose(high, low, rtol=1e-9, atol=1e-6)
    subject = track.site, track.variable
    findings.rows(
        "repeat",
        "a date repeated without conflict: counted once.",
        track.rows[firsts[(sizes > 1) & ~conflict] + 1],
        *subject,
    )
    if conflict.any():
        rows = track.rows[np.repeat(conflict, sizes)]
        places = tuple(map(findings.place, rows[:MOST_PLACES]))
        at = int(np.argmax(conflict))
        when = np.datetime_as_string(track.times[firsts[at]], "m").removesuffix("T00:00")
        example = f"{when} has both {low[at]:g} and {high[at]:g}"
        if conflict.sum() > max(10, len(firsts) / 4):
            problem = f"{conflict.sum():,} dates of {track.site} {track.variable} have several values: {example}"
            cure = "If a column tells the rows apart, name it with --column NAME=site or NAME=time."
            raise InputError(f"{problem} (see also {places[1]}).", str(places[0]), cure)
        message = f"{conflict.sum():,} × a date repeated with different values ({example}): a gap."
        findings.notes.append(Note("conflict", message, *subject, int(conflict.sum()), places))
    return replace(track, times=track.times[firsts], values=np.where(conflict, np.nan, low), rows=track.rows[firsts])
