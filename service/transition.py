"""TRANSITION: delete this file once no route uses it."""

from anyio import to_thread

from dasarian.jobs.context import Context


def workspace_of(request):
    return request.app.state.dasarian.workspace


async def respond(request, work, light=False):
    return await request.app.state.dasarian.respond(work, light=light)


async def version_named(request, name, number):
    return await to_thread.run_sync(Context(workspace_of(request)).version, name, number)


model_named = version_named
