"""The catalogue of texts in one language, with that language's numbers and dates."""

import tomllib
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

from dasarian.exports.formats import Language
from dasarian.steps import Step

_THIRDS = ("I", "II", "III")
_UNBROKEN = "\N{NO-BREAK SPACE}"
_COMMA_DECIMALS = str.maketrans(",.", ".,")


@cache
def catalogue(language: Language) -> dict[str, str]:
    """By `section.name`. Each entry of the file lists its texts in the order of `Language`."""
    position = list(Language).index(language)
    sections = tomllib.loads((files(__package__) / "texts.toml").read_text(encoding="utf-8"))
    return {f"{section}.{name}": pair[position] for section, texts in sections.items() for name, pair in texts.items()}


class Texts:
    def __init__(self, language: Language) -> None:
        self.language, self._texts = language, catalogue(language)
        self._months = self("date.months").split()

    def __call__(self, key: str, /, **values: Any) -> str:
        return self._texts[key].format(**values)

    def name(self, section: str, name: str) -> str:
        """A name that the catalogue lacks, such as a user's own crop or column, stays as it is."""
        return self._texts.get(f"{section}.{name}", name)

    def variable(self, name: str) -> str:
        return self.name("variable", name)

    def count(self, count: int, noun: str) -> str:
        return f"{self.number(count, 0)} {self(f'one.{noun}' if count == 1 else f'many.{noun}')}"

    def listed(self, names: Sequence[str]) -> str:
        return names[0] if len(names) == 1 else self("word.and", most=", ".join(names[:-1]), last=names[-1])

    def number(self, value: float | None, decimals: int = 1) -> str:
        if value is None or value != value:
            return "–"
        text = f"{value:z,.{decimals}f}".replace("-", "−")
        return text.translate(_COMMA_DECIMALS) if self.language is Language.INDONESIAN else text

    def percent(self, share: float | None) -> str:
        return "–" if share is None else f"{self.number(100 * share, 0)}%"

    def chance(self, share: float) -> str:
        """500 paths cannot show that anything is certain."""
        return "<1%" if share < 0.01 else ">99%" if share > 0.99 else self.percent(share)

    def month(self, number: int) -> str:
        return self._months[number - 1]

    def day(self, moment: str) -> str:
        when = datetime.fromisoformat(moment)
        return f"{when.day} {self.month(when.month)} {when.year}"

    def period(self, step: Step, start: str) -> str:
        """Dasarians are named as the weather service names them: Jan II is 11 to 20 January."""
        when = datetime.fromisoformat(start)
        if step is Step.MONTH:
            return f"{self.month(when.month)} {when.year}"
        if step is Step.DASARIAN:
            return _UNBROKEN.join([self.month(when.month), _THIRDS[min((when.day - 1) // 10, 2)], str(when.year)])
        return self.day(start) + (f" {when:%H:%M}" if step is Step.HOUR else "")

    def dasarian(self, start: str) -> str:
        return self.period(Step.DASARIAN, start)
