"""Backtest tallies as rows of scores, pooled over sites."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, Self

from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.verification.skill import skill_of
from dasarian.verification.tally import Tally

_POOLED_AT_ONCE = 128


class Leaderboard:
    """Pools tallies as they come, so that it holds little however many series there are."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], list[Tally]] = defaultdict(list)
        self._counts: Counter[tuple[str, str]] = Counter()

    def add(self, tallies: Mapping[str, Mapping[Key, Tally]]) -> Self:
        """By family, then by series."""
        for family, by_series in tallies.items():
            for key in sorted(by_series):
                self._counts[key.variable, family] += 1
                (members := self._groups[key.variable, family]).append(by_series[key])
                if len(members) == _POOLED_AT_ONCE:
                    members[:] = [Tally.pooled(members)]
        return self

    def tables(self, step: Step) -> dict[str, list[dict[str, Any]]]:
        """`leaderboard` has a row for each variable and family, best first; `scores` has one for each lead of those."""
        leaderboard: list[dict[str, Any]] = []
        by_lead = []
        for (variable, family), members in sorted(self._groups.items()):
            pooled, names = Tally.pooled(members), {"family": family, "variable": variable}
            skill = skill_of(pooled, step)
            leaderboard.append(
                names
                | {"series": self._counts[variable, family]}
                | pooled.table()
                | {"skill_interval": skill["interval"], "verdict": skill["verdict"], "skill_by_lead": skill["by_lead"]}
                | {name: skill.get(name) for name in ("foresight", "foresight_interval")}
                | {"reliability": pooled.reliability()}
            )
            by_lead += [names | {"lead": lead + 1} | pooled.table(slice(lead, lead + 1)) for lead in range(step.cycle)]
        leaderboard.sort(key=lambda row: (row["variable"], -(row["skill"] or 0)))
        return {"leaderboard": leaderboard, "scores": by_lead}
