"""What an answer says of each place or area."""

from collections.abc import Sequence
from typing import Any, Literal

from dasarian.core.messages import Message
from dasarian.core.parts import Hidden, hidden, part
from dasarian.core.wording import MOST_LISTED


@part
class Behind:
    """A gauge or a cell that a place's figures come from."""

    site: str
    distance_km: float
    """From the place, or from the middle of the area."""
    weight: float


@part
class Place:
    name: str
    kind: Literal["place", "area"]
    latitude: float | None
    longitude: float | None
    elevation: float | None
    """Metres: as given, or else the mean of the gauges'."""
    sources: dict[str, Sequence[Behind]]
    """By variable, the heaviest first."""
    _outline: Hidden[Any] = hidden()
    # Unit vectors spread over an area that has an outline, and no gauge inside it.
    _points: Hidden[Any] = hidden()

    @property
    def outline(self) -> Any:
        """Shapely's geometry, for an area that was given as one."""
        return self._outline

    @property
    def points(self) -> Any:
        return self._points

    @property
    def _leading(self) -> Sequence[Behind]:
        """For rain, if it has any."""
        return self.sources.get("rain") or next(iter(self.sources.values()))

    @property
    def sources_in_words(self) -> list[Message]:
        return [Message("places.source", **vars(each)) for each in self._leading[: MOST_LISTED + 1]]

    @property
    def nearest(self) -> Behind:
        return min(self._leading, key=lambda each: each.distance_km)
