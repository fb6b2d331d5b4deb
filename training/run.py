"""A training run: share out the tasks, gather their results and publish a version."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import chain, islice
from typing import Any

from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import threadpool_limits

from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.series import Panel
from dasarian.core.space.borrowing import lenders_in
from dasarian.core.space.network import CELLS, NEIGHBOURS
from dasarian.families import BASELINE_FAMILY, DEFAULT_FAMILY, REGISTRY, family_named
from dasarian.families.family import Family
from dasarian.store.extras import Extra
from dasarian.store.model import Model, Skipped, Trained
from dasarian.store.versions import Store
from dasarian.store.writing import ModelWriter
from dasarian.verification.left_out import left_out_skills
from training.cluster import run_on_cluster
from training.work import Task, blocks, end_with, run

# Starting worker processes takes about as long as this many series of the fast families.
FEW_TASKS = 100
# A process costs memory, so by default the fast families get one for each so many series, beyond the first two.
FAST_TASKS_IN_PROCESS = 250
# Above this many sites, the slow families are fitted only when they are named.
MANY_SITES = 20
# Bounds the results that wait in memory when the workers are faster than the disk.
BLOCKS_AT_ONCE = 64

Progress = Callable[[Iterable[Trained], int], Iterable[Trained]]


def train(
    panel: Panel,
    store: Store,
    name: str,
    *,
    families: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    synthetic: bool = False,
    jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    extras: Mapping[str, Extra] | None = None,
    notes: Sequence[Message] = (),
) -> Model:
    """Fits and backtests the named families, or all that suit the data, and publishes the next version of `name`."""
    with store.draft(name) as draft:
        writer = ModelWriter(draft, panel)
        trained = fit_and_backtest(
            panel,
            families=families,
            options=options,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
            take=writer.add,
        )
        trained.extras |= extras or {}
        trained.notes += notes
        fitted = trained.fitted.get(DEFAULT_FAMILY, set())
        if skills := left_out_skills(panel, fitted, CELLS if "grid" in trained.extras else NEIGHBOURS):
            trained.extras["left-out"] = Extra(whole=skills)
        given = options or {}
        settings = {family: asdict(given.get(family) or family_named(family).options()) for family in trained.families}
        return writer.publish(trained, settings, synthetic=synthetic)


def fit_and_backtest(
    panel: Panel,
    *,
    families: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    take: Callable[[Trained, Sequence[str]], None] | None = None,
) -> Trained:
    """Climatology is always included.

    `jobs` is the number of processes, with -1 for up to one a core. A Dask `scheduler` takes their place. If `take`
    is given, it gets each task's result with the sites that are then done, and no fit is kept here.
    """
    family_named(BASELINE_FAMILY).check_step(panel.step)
    panel = panel.with_series(sorted(panel.series, key=lambda series: series.key))
    panel = replace(panel, lenders=lenders_in(panel))
    trained = Trained()
    tasks = _plan(panel, families, options or {}, trained)
    results = _run_here(tasks, jobs) if scheduler is None else run_on_cluster(tasks, scheduler)
    last_task = {site: position for position, task in enumerate(tasks) for site in task.unit.sites}
    if take:
        take(Trained(), list({series.site for series in panel.series} - last_task.keys()))
    for position, result in enumerate(progress(results, len(tasks)) if progress else results):
        trained.add(result, keep_fits=take is None)
        if take:
            take(result, [site for site in tasks[position].unit.sites if last_task[site] == position])
    # Climatology comes unasked, and a version that held nothing else would displace a good one.
    if not any(family in families or not families for family in trained.fitted):
        skipped = [each for each in trained.skipped if each.family in families or not families]
        reasons = {(each.site, each.variable, each.reason): each for each in skipped}
        said = (Message("training.skipped", **vars(each)) for each in islice(reasons.values(), 5))
        raise CannotFitError("training.nothing_fits", reasons=said)
    return trained


def _default_families(panel: Panel, notes: list[Message]) -> list[Family]:
    """The fast families, and the others that could suit data of this step, these variables and this many sites."""
    sites = len({series.site for series in panel.series})
    fast = [family for family in map(family_named, REGISTRY) if family.fits_in_request]
    slow = [
        family
        for family in map(family_named, REGISTRY)
        if family not in fast and any(map(family.suits, panel.series)) and (sites > 1 or family.unit != "network")
    ]
    if sites <= MANY_SITES or not slow:
        return fast + slow
    fitted, others = ([each.name for each in group] for group in (fast, slow))
    notes.append(Message("training.many_sites", most=MANY_SITES, count=sites, fitted=fitted, others=others))
    return fast


def _plan(panel: Panel, asked: Sequence[str], options: Mapping[str, Any], trained: Trained) -> list[Task]:
    """The fast families share a task for each series, and so share its baseline. Slow ones get a task each."""
    units: dict[object, Panel] = {}
    names: dict[object, list[str]] = defaultdict(list)
    named = map(family_named, dict.fromkeys([*asked, BASELINE_FAMILY]))
    for family in named if asked else _default_families(panel, trained.notes):
        usable = []
        for series in panel.series:
            try:
                if not (family.borrows and series.key in panel.lenders):
                    family.check(series)
                usable.append(series)
            except CannotFitError as error:
                if asked or family.fits_in_request or family.suits(series):
                    trained.skipped.append(Skipped(*series.key, family.name, error.message))
        for unit in family.units(panel.with_series(usable)):
            task = (tuple(unit.keys), family.fits_in_request or family.name)
            sites = {series.site: panel.sites[series.site] for series in unit.series}
            lenders = {key: panel.lenders[key] for key in unit.keys if key in panel.lenders}
            units[task] = replace(unit, sites=sites, lenders=lenders)
            names[task].append(family.name)
    # Networks first and then site by site, so that each site is soon done.
    tasks = (Task(names[task], unit, options) for task, unit in units.items())
    return sorted(tasks, key=lambda task: (len(task.unit.sites) == 1, min(task.unit.sites)))


def _run_here(tasks: Sequence[Task], jobs: int) -> Iterator[Trained]:
    if all(family_named(task.families[0]).fits_in_request for task in tasks):
        if len(tasks) <= FEW_TASKS:
            jobs = 1
        elif jobs == -1:
            jobs = min(cpu_count(), max(2, len(tasks) // FAST_TASKS_IN_PROCESS))
    # One BLAS thread everywhere: more only contend, and could change the last bits of a fit.
    workers = parallel_config("loky", inner_max_num_threads=1, initializer=end_with, initargs=(os.getpid(),))
    with threadpool_limits(1), workers:
        waiting = blocks(tasks)
        while some := list(islice(waiting, BLOCKS_AT_ONCE)):
            yield from chain.from_iterable(Parallel(n_jobs=jobs, return_as="generator")(map(delayed(run), some)))
