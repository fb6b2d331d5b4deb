"""The observations that have been added to a model, as they stood at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dasarian.core.arrays import Ints
from dasarian.core.guidance import Guidance
from dasarian.core.indices import INDICES
from dasarian.core.series import Indices, Key, Series, Site
from dasarian.core.steps import Step


@dataclass(frozen=True, eq=False)
class Kept:
    """A series, and the batch that each value came in, which is 0 for a gap."""

    series: Series
    batches: Ints


@dataclass(frozen=True, eq=False)
class Added:
    """`log`, `token`, `revision` and `last_undo` are described with the table `logs`."""

    log: str
    token: str
    revision: int
    last_undo: int
    last_batch: int
    kept: Mapping[Key, Mapping[Step, Kept]] = field(default_factory=dict)
    sites: Mapping[str, Site] = field(default_factory=dict)
    undone: Sequence[int] = ()
    guidance: Guidance = field(default_factory=dict)

    @property
    def indices(self) -> Indices:
        return {key.variable: each[Step.MONTH].series for key, each in self.kept.items() if is_index(key)}


def is_index(key: Key) -> bool:
    return key.variable in INDICES
