"""From a request's `model` and `version` to the stored forecast model."""

from fastapi import Request

from dasarian.errors import InputError
from dasarian.store.model import Model, open_model
from service.routing import version_named


async def model_named(request: Request, name: str | None, number: int | None) -> Model | None:
    if name is not None:
        return open_model(await version_named(request, name, number))
    if number is not None:
        raise InputError("A version belongs to a model.", "version", "Name the `model` too.")
    return None
