"""Reads damaged station data in every container, answers its questions, and checks what comes out."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from hypothesis import strategies as st

from dasarian import reading
from dasarian.core.errors import DasarianError
from dasarian.core.jsontext import to_json
from dasarian.core.language import Language
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.core.wording import Wording
from dasarian.jobs.context import Context, Workspace
from dasarian.jobs.faults import checked
from dasarian.jobs.intake import observations_of
from dasarian.jobs.read import Read
from dasarian.jobs.request import HistoryRequest
from dasarian.quality.findings import UnsettledError
from dasarian.reading.tidy import tidy_text
from service.routes.read import LIMITS
from tests.limits.arrays import damaged_dataset
from tests.limits.layouts import LAYOUTS, SITES
from tests.limits.tables import as_file, as_frame, damaged_rows

OPTIONS = {
    "variable": ["rain", "temperature", "sunshine"],
    "site": ["a"],
    "unit_system": ["metric", "us"],
    "units": [{"rain": "in"}, {"rain": "mm/day"}, {"a.csv:temperature": "°F"}, {"sunshine": "%"}],
    "date_order": ["dmy", "mdy", "ymd"],
    "data_step": list(Step),
    "decimal": [".", ","],
    "timezone": ["+7", "-11", "Asia/Jakarta"],
    "missing": [["0"], ["T", "999"]],
    "blank_rain": ["dry", "gap"],
    "keep_implausible": [True],
    "allow_future": [True],
}


def sound(found):
    """What was read is a request that the jobs take, and can be worded and written."""
    for series in found.own_series:
        assert not np.isinf(series.values).any()
        assert not (series.values < VARIABLES[series.variable].low - 1e-6).any()
    assert found.report.text(Wording(Language.INDONESIAN))
    assert all(tidy_text(found))
    shape = "records" if found.tracks and len(found.report.notes) % 2 else None
    request = checked(HistoryRequest, json.loads(to_json(Read.of(found, None, shape))))
    with suppress(DasarianError):
        observations_of(request, Context(Workspace(Path())), None)
    return request


def answered(read, options):
    """Questions get their first answer, so that reading goes on to its later stages."""
    options = reading.ReadOptions.of(options)
    for _ in range(4):
        try:
            found = read(options)
        except UnsettledError as error:
            first = error.questions[0]
            answer = first.suggestion or next(iter(first.choices), "+7")
            options = options.updated({first.option: {first.key: answer} if first.key else answer})
        else:
            try:
                return sound(found)
            except DasarianError as error:
                raise AssertionError(error) from None
    return None


def station(content):
    return layout(([reading.File("a.txt", content.encode() if isinstance(content, str) else content)], {}, {}))


def layout(given):
    files, options, more = given
    return answered(partial(reading.read_files, files, limits=LIMITS, **more), options)


def in_memory(given):
    data, options = given
    return answered(partial(reading.read, data), options)


def some_options(chance):
    return {name: chance.choice(OPTIONS[name]) for name in chance.sample(list(OPTIONS), chance.choice([0, 0, 1, 2]))}


def damaged_layout(chance):
    """One or two files, and now and then corrections or a list of sites."""
    text, options = chance.choice(list(LAYOUTS.values()))

    def file(text):
        return as_file(damaged_rows(text, chance), chance)

    other = chance.choice([text, text, chance.choice(list(LAYOUTS.values()))[0]])
    more = {"corrections": [file(other)]} if chance.random() < 0.1 else {}
    more |= {"sites": file(SITES)} if chance.random() < 0.1 else {}
    files = [file(each) for each in (text, other)[: chance.choice([1, 1, 1, 2])]]
    return files, options | some_options(chance), more


def damaged_frame(chance):
    text, options = chance.choice(list(LAYOUTS.values()))
    return as_frame(damaged_rows(text, chance), chance), options | some_options(chance)


def stored(dataset):
    """As a file, or as it is if NetCDF cannot hold it."""
    with suppress(ValueError, TypeError, RuntimeError):
        return reading.File("a.nc", bytes(dataset.to_netcdf()))
    return dataset


def grid(given):
    data, options = given
    return layout(([data], options, {})) if isinstance(data, reading.File) else in_memory(given)


def damaged_grid(samples, chance):
    dataset = damaged_dataset(samples, chance)
    return stored(dataset) if chance.random() < 0.5 else dataset


def by_chance(damage, *arguments):
    return st.integers().map(lambda seed: damage(*arguments, Random(seed)))


def damaged_table(samples, chance):
    rows = damaged_rows(chance.choice(samples), chance)
    return as_frame(rows, chance) if chance.random() < 0.2 else as_file(rows, chance)
