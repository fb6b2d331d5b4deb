"""The registry of model families. A family's module is imported when it is first used."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from dasarian.core.errors import InputError

if TYPE_CHECKING:
    from dasarian.families.family import Family

DEFAULT_FAMILY = "outlook"
BASELINE_FAMILY = "climatology"

# Each name, and the module of this package that holds its FAMILY.
REGISTRY = {
    "outlook": "outlook",
    "climatology": "climatology",
    "bp-rvm": "bp_rvm",
    "gstar-sur": "gstar_sur",
    "nn-gstar-sur": "nn_gstar_sur",
    "svr": "svr",
    "rbf": "rbf",
}


@cache
def family_named(name: str) -> "Family":
    if name not in REGISTRY:
        raise InputError("family.unknown", "family", name=name, names=REGISTRY)
    return import_module(f"{__name__}.{REGISTRY[name]}").FAMILY
