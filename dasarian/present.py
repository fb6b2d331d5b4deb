"""Today, for what people read: a forecast from old data starts at today's period, not where the data end."""

from datetime import UTC, datetime, timedelta

from dasarian import periods
from dasarian.history import History
from dasarian.series import Indices


def local_now(history: History) -> datetime:
    """At the first site, or by this machine's clock if that site has no `utc_offset`."""
    offset = history.observations.site(next(iter(history.selected))).utc_offset
    return datetime.now() if offset is None else datetime.now(UTC).replace(tzinfo=None) + timedelta(hours=offset)


def from_today(history: History, published: Indices) -> History:
    """The history with its start moved up to today's period, if it is behind. `published` is as for `History`."""
    today = periods.period_of(history.step, local_now(history))
    if today <= history.start:
        return history
    start = periods.label(history.step, today)
    return History(history.observations, start=start, only=list(history.selected), published=published)
