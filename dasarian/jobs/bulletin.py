"""A bulletin joins a forecast, its classes, the season so far and a plan, and so takes the options of all."""

from typing import Any

from dasarian.jobs.classify.request import ClassifyRequest
from dasarian.jobs.faults import checked
from dasarian.jobs.monitor.request import MonitorRequest
from dasarian.jobs.plan.request import PlanRequest
from dasarian.jobs.request import HistoryRequest


class BulletinRequest(ClassifyRequest, MonitorRequest, PlanRequest):
    """The body of /forecast, with the fields of /classify, /monitor and /plan."""

    @classmethod
    def around(cls, request: HistoryRequest, **more: Any) -> "BulletinRequest":
        """What `request` asks, and `more`, with defaults for the rest."""
        added = checked(MonitorBulletinRequest if type(request) is MonitorRequest else cls, more)
        own = {name: value for name, value in request if name in cls.model_fields and name not in more}
        return added.model_copy(update=own)


class MonitorBulletinRequest(BulletinRequest):
    """The monitor has a bulletin of its own."""
