"""GET /ops/metrics."""

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service.routing import new_router

router = new_router("operations")


@router.get("/ops/metrics", response_class=PlainTextResponse)
def prometheus(request: Request) -> Response:
    """Request counts and times by route and status, over all workers, for Prometheus."""
    return Response(request.app.state.metrics.text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
