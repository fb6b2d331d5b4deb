"""The wording of the command that is running: its `--lang`, and its flags for the fields that messages name."""

from collections.abc import Callable
from contextvars import ContextVar
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from dasarian.cli.groups import taking
from dasarian.core.language import Interface, Language
from dasarian.core.wording import Wording

_current: ContextVar[Wording] = ContextVar("wording")
_LANG = Annotated[Language, typer.Option(help="The language of messages, bulletins and workbooks.")]


def wording() -> Wording:
    return _current.get(None) or Wording(Language.ENGLISH, Interface.COMMAND)


def speaking(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the option `--lang`."""

    def run(called: typer.Context, lang: Language, **values: Any) -> None:
        flags = {each.name: each.opts[0] for each in called.command.params if each.name and each.opts[0][0] == "-"}
        _current.set(Wording(lang, Interface.COMMAND, flags))
        command(**values)

    added = [
        Parameter("called", Parameter.KEYWORD_ONLY, annotation=typer.Context),
        Parameter("lang", Parameter.KEYWORD_ONLY, default=Language.ENGLISH, annotation=_LANG),
    ]
    return taking([*signature(command).parameters.values(), *added], run)
