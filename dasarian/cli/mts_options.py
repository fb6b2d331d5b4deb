"""The options of `dasarian mts` that `dasarian train --kind mts` takes too."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dasarian.cli.fields import options_for, typed
from dasarian.jobs.significance.request import SignificanceRequest

_FIELDS = {name: SignificanceRequest.model_fields[name] for name in ("parameters", "group_by", "lead", "main_site")}
if TYPE_CHECKING:
    Parameters = list[str] | None
    GroupBy = list[str] | None
    Lead = str | None
    MainSite = str | None
else:
    Parameters, GroupBy, Lead, MainSite = (option.annotation for option in options_for(_FIELDS))


def design_fields(parameters: Sequence[str] | None, group_by: Sequence[str] | None, lead: str | None) -> dict[str, Any]:
    """The fields of a `Design` that were given."""
    return typed(_FIELDS, {"parameters": parameters, "group_by": group_by, "lead": lead})
