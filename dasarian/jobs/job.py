"""A job is declared once. The library's function, the route and the command are all made from this declaration."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from dasarian.jobs.context import Context
from dasarian.jobs.request import Request
from dasarian.jobs.result import Result

Asked = TypeVar("Asked", bound=Request)
Found = TypeVar("Found", bound=Result)


@dataclass(frozen=True, kw_only=True)
class Job(Generic[Asked, Found]):
    name: str
    summary: str
    request: type[Asked]
    result: type[Found]
    run: Callable[[Asked, Context], Found]
    # The result a few sites at a time, for files that may outgrow memory. The last part has all the warnings.
    in_parts: Callable[[Asked, Context], Iterator[Found]] | None = None
    # Whether the work surely takes only a few milliseconds, so that the service need not give it a thread.
    is_light: Callable[[Asked, Context], bool] = lambda request, context: False
    # The kinds of file that its route offers, where those are not the tables and the bulletin.
    files: tuple[str, ...] = ()
    # Whether it writes to the database, and so must be run even where only a bulletin is asked for.
    keeps: bool = False
    # Requests that run on the demo, by title.
    examples: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def parts(self, request: Asked, context: Context) -> Iterator[Found]:
        return self.in_parts(request, context) if self.in_parts else iter([self.run(request, context)])
