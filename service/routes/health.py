"""The probes. The server takes no request until its models are warm, so an answer means ready."""

from service.routing import new_router

router = new_router("health")


@router.get("/health/live")
async def live() -> dict[str, str]:
    return {"status": "live"}


@router.get("/health/ready")
async def ready() -> dict[str, str]:
    """An empty store is ready too: it still forecasts from a posted history."""
    return {"status": "ready"}
