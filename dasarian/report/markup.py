"""HTML and SVG from plain values. Every string is escaped unless this module made it."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeAlias


class Html(str):
    """Markup that is safe as it stands."""


Content: TypeAlias = "str | Iterable[Content] | None"


def joined(*content: Content) -> Html:
    return Html("".join(map(_written, content)))


def _written(content: Content) -> str:
    if isinstance(content, Html):
        return content
    return escape(content) if isinstance(content, str) else "".join(map(_written, content or ()))


def tag(name: str, /, *content: Content, **attributes: object) -> Html:
    """`name` may carry classes, as in `p.note.small`. An attribute's underscores become hyphens."""
    name, *classes = name.split(".")
    pairs = {"class": " ".join(classes) or None} | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(str(each))}"' for key, each in pairs.items() if each is not None
    )
    return Html(f"<{name}{written}>{joined(*content)}</{name}>")


def section(title: str, *content: Content) -> Html:
    return tag("section", tag("h2", title), *content)


def table(
    header: Sequence[str], rows: Iterable[Sequence[Content]], label: str, *, numbers_from: int = 1, cards: bool = False
) -> Html:
    """Each row is named by its first cell. A table that is too wide scrolls, by keyboard too.

    With `cards`, a phone shows each row as a list instead, so that no column is out of sight.
    """
    kinds = [".number" if column >= numbers_from else "" for column in range(len(header))]
    head = tag("tr", (tag(f"th{kind}", title, scope="col") for kind, title in zip(kinds, header, strict=True)))

    def line(name: Content, *cells: Content) -> Html:
        described = zip(kinds[1:], header[1:], cells, strict=True)
        data = (tag(f"td{kind}", cell, data_column=title if cards else None) for kind, title, cell in described)
        return tag("tr", tag("th", name, scope="row"), data)

    grid = tag("table.cards" if cards else "table", tag("thead", head), tag("tbody", (line(*row) for row in rows)))
    return tag("div.scroll", grid, role="region", aria_label=label, tabindex=0)
