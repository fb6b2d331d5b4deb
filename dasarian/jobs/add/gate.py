"""Passes a batch through the quality gate, and names each value that it leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.messages import Message, verbatim
from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.jobs.add.request import BatchIn
from dasarian.jobs.add.result import Refusal
from dasarian.jobs.context import Context
from dasarian.jobs.intake import observations_of
from dasarian.jobs.notes import data_warnings
from dasarian.quality.findings import VOIDING_KINDS, Note
from dasarian.quality.ledger import Given, Ledger
from dasarian.quality.observations import UNNAMED
from dasarian.store.model import Model

if TYPE_CHECKING:
    from dasarian.reading import Reading

MOST_NAMED = 10_000
_REFUSING_NOTES = (*VOIDING_KINDS, "implausible")
_MOST_GUESSES = 5


@dataclass
class Passed:
    """`series` are at their own steps, with the ocean indices among them."""

    series: list[Series]
    sites: dict[str, Site]
    new_sites: list[str]
    warnings: list[Message]
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)

    def refuse(self, count: int, each: Iterator[Refusal]) -> None:
        self.refused += count
        self.refusals += (one for _, one in zip(range(MOST_NAMED - len(self.refusals)), each, strict=False))


class _OpenToNewSites:
    """A model as the gate knows it, except that it takes any site."""

    def __init__(self, model: Model, declared: Sequence[str]) -> None:
        self._model, self.known = model, set(model.site_names)
        self.site_names = list(dict.fromkeys([*model.site_names, *declared]))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def require_site(self, site: str, field: str = "site") -> None:
        if site not in self.known and (not site.isprintable() or site in UNNAMED):
            self._model.require_site(site, field)

    def site(self, name: str) -> Site:
        return self._model.site(name) if name in self.known else Site(name)

    def variables(self, site: str) -> Sequence[str]:
        return self._model.variables(site) if site in self.known else ()

    def has(self, key: Key) -> bool:
        return key.variable in self.variables(key.site)

    def days(self, key: Key) -> Series | None:
        return self._model.days(key) if self.has(key) else None


def through_gate(request: BatchIn, context: Context, model: Model) -> Passed:
    ledger, declared = Ledger(), request.new_sites or ()
    record = _OpenToNewSites(model, declared)
    if context.data:
        _check_read_sites(context.data, model, record.site_names)
    observations = observations_of(request, context, cast("Model", record), ledger)
    new = [site for site in dict.fromkeys(key.site for key in ledger.passed) if site not in record.known]
    # Days that fill no period are kept all the same, and a later batch may bring the rest.
    warnings = [each for each in observations.warnings if each.code != "posted.fills_nothing"]
    warnings += data_warnings(observations.notes, None, {key.site for key in ledger.passed})
    sites = {name: site for name, site in observations.sites.items() if name in record.known or name in new}
    passed = Passed([], sites, new, [*warnings, *_of_new_sites(new, model, declared)])
    if context.data:
        _refuse_from_files(
            passed, (each for each in observations.notes if (each.site, each.variable) not in ledger.given)
        )
    if any(each.code == "posted.conflict" for each in warnings):
        conflicts = list(_conflicts(request.records or ()))
        passed.refuse(len(conflicts), iter(conflicts))
    stated = context.data and context.data.options.data_step
    for key, series in ledger.passed.items():
        future = _first_unfinished(series.step, observations.site(key.site))
        if key in ledger.given:
            _refuse_posted(passed, ledger.given[key], series, future)
        else:
            _refuse_future(passed, series, future)
        kept = series.until(min(future, series.end)).trimmed()
        dated = not ledger.given[key].where.startswith(("series", "network")) if key in ledger.given else not stated
        passed.series.append(
            _at_likely_step(kept, record, observations.site(key.site), passed.warnings) if dated else kept
        )
    for index in observations.indices.values():
        _refuse_future(passed, index, future := _first_unfinished(index.step, Site(index.site)))
        passed.series.append(index.until(min(future, index.end)).trimmed())
    passed.series = [series for series in passed.series if len(series.values)]
    passed.warnings = list(dict.fromkeys(passed.warnings))
    return passed


def _check_read_sites(data: "Reading", model: Model, allowed: Sequence[str]) -> None:
    """A file or a folder may be called anything, so its name alone never makes a gauge."""
    expected = set(allowed)
    for name in (name for name in data.sites if name not in expected):
        if name in UNNAMED:
            if len(allowed) > 1:
                raise InputError("add.no_site", model=model.name, sites=allowed)
        elif file := data.guessed_sites.get(name):
            raise InputError("add.guessed_site", file=file, site=name, model=model.name, sites=allowed)
        elif len(allowed) == 1:
            raise InputError("add.other_site", site=name, model=model.name, own=allowed[0])


def _first_unfinished(step: Step, site: Site) -> int:
    """Today's reading may be in, but not the total of a period that runs past today."""
    # Only a clock that is known tells which of today's hours are still to come.
    finest = Step.HOUR if step is Step.HOUR and site.utc_offset is not None else Step.DAY
    return periods.containing(finest, int(periods.periods_of(finest, np.datetime64(site.now()))) + 1, step)


def _refusal(row: str | None, series: Series, period: int, reason: Message) -> Refusal:
    date, place = periods.label(series.step, period), verbatim(row) if row else None
    return Refusal(row=place, **series.key._asdict(), date=date, count=1, code=reason.code, reason=reason)


def _refuse_future(passed: Passed, series: Series, future: int) -> None:
    late = (future + np.flatnonzero(~np.isnan(series.between(future, max(future, series.end))))).tolist()
    passed.refuse(len(late), (_refusal(None, series, period, Message("add.future")) for period in late))


def _refuse_posted(passed: Passed, given: Given, series: Series, future: int) -> None:
    if not len(given.periods):
        return
    first = int(given.periods[0])
    kept = ~np.isnan(series.between(first, int(given.periods[-1]) + 1))[given.periods - first]
    lost = ~kept | (given.periods >= future)
    for flags, _ in given.reasons:
        lost |= flags

    def named(place: int) -> Refusal:
        period = int(given.periods[place])
        reason = next((why(float(given.values[place])) for flags, why in given.reasons if flags[place]), None)
        shared = np.count_nonzero(given.periods[max(place - 1, 0) : place + 2] == period) > 1
        code = "add.future" if period >= future else "add.fills_nothing" if shared else "add.left_out"
        row = given.where.format(given.positions[place])
        return _refusal(row, series, period, reason or Message(code, step=series.step))

    places = np.flatnonzero(lost & ~np.isnan(given.values)).tolist()
    passed.refuse(len(places), map(named, places))


def _conflicts(rows: Sequence[Any]) -> Iterator[Refusal]:
    alike = defaultdict(list)
    for position, row in enumerate(rows):
        for name in VARIABLES.keys() & row.keys():
            if row[name] is not None:
                alike[row.get("site"), name, row["time"]].append(position)
    reason = Message("add.conflict")
    for (site, name, time), positions in alike.items():
        for position in positions if len({rows[each][name] for each in positions}) > 1 else ():
            row = verbatim(f"records[{position}].{name}")
            yield Refusal(row=row, site=site, variable=name, date=time, count=1, code=reason.code, reason=reason)


def _refuse_from_files(passed: Passed, notes: Iterable[Note]) -> None:
    for note in (note for note in notes if note.kind in _REFUSING_NOTES and (note.count or note.start)):
        count = note.count or 1
        rows: list[Any] = [(verbatim(place.named), 1) for place in note.places if place.row][:count]
        rows += [(None, count - len(rows))] * (count > len(rows))
        about: dict[str, Any] = {"site": note.site, "variable": note.variable, "date": note.start, "code": note.code}
        passed.refuse(count, (Refusal(row=row, count=some, reason=note.message, **about) for row, some in rows))


def _of_new_sites(new: Sequence[str], model: Model, declared: Sequence[str]) -> Iterator[Message]:
    """A name that differs from a known one only in case, spaces or punctuation would split a gauge's record."""
    if not new:
        return
    known = {_bare(name): name for name in model.site_names}
    for name in new:
        if _bare(name) in known and name not in declared:
            raise InputError("add.respelt", site=name, known=known[_bare(name)])
    yield Message("add.new_sites", sites=new, model=model.name)
    for name in [name for name in new if name not in declared][:_MOST_GUESSES]:
        for near in get_close_matches(_bare(name), known, n=1, cutoff=0.85):
            yield Message("add.like_known", site=name, known=known[near])


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()) or name


def _at_likely_step(series: Series, record: _OpenToNewSites, site: Site, warnings: list[Message]) -> Series:
    """A row or two do not show their step, so the series' own record settles it where it can."""
    count, step = np.count_nonzero(~np.isnan(series.values)), record.step
    if not 0 < count <= 2 or step is Step.HOUR or not record.has(series.key):
        return series
    by_day = record.days(series.key) is not None
    if by_day and Step.DAY.finer_than(series.step):
        raise InputError("add.days_or_periods", series=series.key, step=series.step, day=Step.DAY)
    if by_day or series.step is not Step.DAY or count > 1:
        return series
    period = periods.containing(Step.DAY, series.start, step)
    first, stop = (periods.containing(step, each, Step.DAY) for each in (period, period + 1))
    if series.start in (first, stop - 1) and period < _first_unfinished(step, site):
        warnings.append(Message("add.one_period", step=step, day=Step.DAY))
        return Series(*series.key, step, period, series.values)
    warnings.append(Message("add.one_day", series=series.key, step=step))
    return series
