"""Turns a code and its values into a sentence, in one language and in the terms of one interface."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache, lru_cache
from itertools import islice
from string import Formatter
from typing import Any

from dasarian.core.catalogue import has_cure, template
from dasarian.core.language import Interface, Language
from dasarian.core.steps import Step

MOST_LISTED = 20
LONGEST_QUOTE = 80
_THIRDS = ("I", "II", "III")
_UNBROKEN = "\N{NO-BREAK SPACE}"
_COMMA_DECIMALS = str.maketrans(",.", ".,")
_FIELD_HEAD = re.compile(r"\w*")
_OPTION = re.compile(r"\{@(\w+)")
_FIELD = re.compile(r"([a-z_0-9]+)(\[\d.*)?")


class Wording:
    """Call it with a code and values. `flags` gives the command line's flag for a field where it is not `--field`.

    A text's placeholders take Python's own formats, with this language's decimal mark, or one of these:

    - `{@step}` names an option, and `{@site=name}` sets one to the value `name`;
    - `{text:quote}` is a user's text, quoted and cut short;
    - `{message:uncured}` is a message without its cures, for a reader who cannot act on them;
    - `{names:list}`, `{names:list.5}`, `{names:and}`, `{names:or}`, `{parts:then}`, `{parts:sentences}` and
      `{parts:lines}` join;
    - `{step:one}`, `{step:many}`, `{n:count.year}` and `{n:count.{step}}` are nouns;
    - `{key:name.crop}` is that topic's name for a key, and `{name:variable}` a variable's within a sentence;
    - `{p:chance}`, `{p:percent}`, `{shares:percents}`, `{date:day}` and `{date:period.{step}}` are figures and dates.
    """

    def __init__(
        self,
        language: Language = Language.ENGLISH,
        interface: Interface = Interface.PAPER,
        flags: Mapping[str, str] | None = None,
    ) -> None:
        self.language, self.interface, self.flags = language, interface, flags or {}

    def __call__(self, code: str, /, **values: Any) -> str:
        if (text := template(code, self.language)) is None:
            raise KeyError(code)
        return self._filled(text, values) if "{" in text else text

    def cure(self, code: str, /, **values: Any) -> str | None:
        if self.interface is not Interface.PAPER:
            for part in (f"{code}.cure_{self.interface}", f"{code}.cure"):
                if (text := template(part, self.language)) is not None:
                    return (self._can_follow(text) and self(part, **values)) or None
        return None

    def _can_follow(self, cure: str) -> bool:
        """The page's reader can type no command or field, and has a control for only some options."""
        if self.interface is not Interface.PAGE:
            return True
        return "`" not in cure and all(template(f"control.{name}", self.language) for name in _OPTION.findall(cure))

    def sentence(self, code: str, /, **values: Any) -> str:
        """The text, and then its cure."""
        text = self(code, **values).rstrip()
        return " ".join(filter(None, [text, self.cure(code, **values)])) if has_cure(code) else text

    def say(self, text: object) -> str:
        """A `Message` in this wording. Anything else, such as a user's own words, stays as it is."""
        worded = getattr(text, "worded", None)
        return worded(self) if worded else str(text)

    def option(self, name: str) -> str:
        if self.interface is Interface.COMMAND:
            return self.flags.get(name) or "--" + name.replace("_", "-")
        if self.interface in (Interface.PAGE, Interface.PAPER):
            return f"“{self.name('control', name)}”"
        return f"`{name}=`" if self.interface is Interface.LIBRARY else f"`{name}`"

    def setting(self, name: str, value: object) -> str:
        """An option with its value, as it would be typed."""
        if self.interface is Interface.COMMAND:
            pairs = [f"{key}={each}" for key, each in value.items()] if isinstance(value, Mapping) else [value]
            return " ".join(self.option(name) + f" {shlex.quote(str(each))}" * (each is not True) for each in pairs)
        if self.interface is Interface.LIBRARY:
            return f"`{name}={str(value) if isinstance(value, str) else value!r}`"
        if self.interface is Interface.API:
            return f'`"{name}": {json.dumps(value, ensure_ascii=False)}`'
        return f"{self.option(name)}: {value}"

    def field(self, path: str) -> str:
        """A place in a request, such as `crops[0].kc`. The command line knows its flag, the page its control."""
        if hasattr(path, "worded"):  # a place in a file
            return self.say(path)
        if self.interface is Interface.PAGE and (field := _FIELD.fullmatch(path)):
            return template(f"control.{field[1]}", self.language) or ""  # its reader never sees the request
        if self.interface is Interface.COMMAND and path in ("series", "records"):
            return ""  # its reader gave files
        return self.flags.get(head[0], path) if (head := _FIELD_HEAD.match(path)) else path

    def _filled(self, text: str, values: Mapping[str, Any]) -> str:
        words = []
        for literal, name, spec, _ in _pieces(text):
            words.append(literal)
            if name is None:
                continue
            if name[0] == "@":
                option, _, value = name[1:].partition("=")
                words.append(self.setting(option, values[value]) if value else self.option(option))
            else:
                words.append(
                    self.format_field(values[name], self._filled(spec, values) if spec and "{" in spec else spec or "")
                )
        return "".join(words)

    def format_field(self, value: Any, format_spec: str) -> str:
        kind, _, detail = format_spec.partition(".")
        if kind in _FORMATS:
            return _FORMATS[kind](self, value, *filter(None, [detail]))
        if isinstance(value, int | float):
            return self._localised(format(value, format_spec))
        return format(self.say(value), format_spec)

    def name(self, topic: str, name: str) -> str:
        """A name that the catalogue lacks, such as a user's own crop or column, stays as it is."""
        return template(f"{topic}.{name}", self.language) or name

    def variable(self, name: str) -> str:
        return self.name("variable", name)

    def count(self, count: int, noun: str) -> str:
        return f"{self.number(count, 0)} {self(f'one.{noun}' if count == 1 else f'many.{noun}')}"

    def listing(self, names: Iterable[object], most: int | str = MOST_LISTED) -> str:
        shown = [self.say(name) for name in islice(names, int(most) + 1)]
        return ", ".join(shown[: int(most)]) + (", ..." if len(shown) > int(most) else "")

    def listed(self, names: Sequence[object], word: str = "and") -> str:
        *most, last = map(self.say, names)
        return self(f"word.{word}", most=", ".join(most), last=last) if most else last

    def number(self, value: float | None, decimals: int = 1) -> str:
        if value is None or value != value:
            return "–"
        return self._localised(f"{value:z,.{decimals}f}".replace("-", "−"))

    def percent(self, share: float | None) -> str:
        return "–" if share is None else f"{self.number(100 * share, 0)}%"

    def percents(self, shares: Sequence[float]) -> str:
        """From the least to the most, such as 4% or 2–9%."""
        ends = (self.number(100 * share, 0 if share >= 0.01 else 1) for share in (min(shares), max(shares)))
        return "–".join(dict.fromkeys(ends)) + "%"

    def chance(self, share: float | None) -> str:
        """500 paths cannot show that anything is certain."""
        if share is None:
            return self.percent(None)
        return "<1%" if share < 0.01 else ">99%" if share > 0.99 else self.percent(share)

    def month(self, number: int) -> str:
        return self("date.months").split()[number - 1]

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

    def _localised(self, figure: str) -> str:
        return figure.translate(_COMMA_DECIMALS) if self.language is Language.INDONESIAN else figure

    def _variable_in_sentence(self, name: str) -> str:
        """Programmers know a variable by its identifier, and readers by its name."""
        return self.variable(name).lower() if self.interface in (Interface.PAGE, Interface.PAPER) else name


_FORMATS: Mapping[str, Any] = {
    "quote": lambda t, text: repr(str(text)[:LONGEST_QUOTE]),
    "uncured": lambda t, message: Wording(t.language).say(message),
    "list": Wording.listing,
    "and": Wording.listed,
    "or": lambda t, names: t.listed(names, "or"),
    "then": lambda t, parts: t("word.then").join(map(t.say, parts)),
    "lines": lambda t, parts: "\n".join(map(t.say, parts)),
    "sentences": lambda t, parts: " ".join(map(t.say, parts)),
    "one": lambda t, noun: t(f"one.{noun}"),
    "many": lambda t, noun: t(f"many.{noun}"),
    "count": Wording.count,
    "name": lambda t, name, topic: t.name(topic, name),
    "variable": Wording._variable_in_sentence,
    "chance": Wording.chance,
    "percent": Wording.percent,
    "percents": Wording.percents,
    "day": Wording.day,
    "period": lambda t, start, step: t.period(Step(step), start),
}


@lru_cache(maxsize=4096)
def _pieces(text: str) -> tuple[tuple[str, str | None, str | None, str | None], ...]:
    return tuple(Formatter().parse(text))


@cache
def api_wording(language: Language) -> Wording:
    return Wording(language, Interface.API)


# The wording of the API's answers, unless they ask for another language.
PLAIN = api_wording(Language.ENGLISH)
