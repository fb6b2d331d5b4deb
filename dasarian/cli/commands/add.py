"""Keep new readings and corrections for a model. Every job on that model then uses them."""

from inspect import signature
from typing import Any

from dasarian.cli.add_table import print_added
from dasarian.cli.groups import taking
from dasarian.cli.job_command import job_command
from dasarian.jobs.add.job import ADD
from dasarian.jobs.add.request import source_named

_command = job_command(ADD, print_added)


def _named_for_its_files(**values: Any) -> None:
    files = [*(values["paths"] or ()), *(values["index_files"] or ()), *(values["guidance_files"] or ())]
    _command(**values | {"source": values["source"] or source_named(files)})


add = taking(signature(_command).parameters.values(), _named_for_its_files)
