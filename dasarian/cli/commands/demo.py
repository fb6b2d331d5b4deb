"""Train models on synthetic data that run up to the present, and serve them."""

from dasarian.cli import options as shared


def demo(
    artifacts: shared.Artifacts = shared.DEFAULT_STORE, port: shared.Port = 8000, host: shared.Host = "127.0.0.1"
) -> None:
    from dasarian.cli.model_table import print_backtest
    from dasarian.cli.printing import progress_bar, say
    from dasarian.jobs.evaluate.result import Scored
    from dasarian.store.versions import Store
    from service import server
    from service.settings import Settings
    from training.demo import demo_panels, refresh, store_signals

    key = ' -H "X-API-Key: $DASARIAN_API_KEY"' if Settings().api_key else ""
    for name, panel in demo_panels().items():
        if model := refresh(panel, Store(artifacts), name, progress_bar):
            say("training.demo_published", name=name, number=model.version.number)
            print_backtest(Scored.of(model.manifest))
        else:
            say("training.demo_kept", name=name)
        print()
    if signals := store_signals(Store(artifacts)):
        say("training.demo_signals", name=signals.name, number=signals.number)
        print()
    del model, signals  # An open version cannot be pruned.
    address = f"http://localhost:{port}"
    say("training.demo_address", address=address)
    request = """-H 'Content-Type: application/json' -d '{"model": "demo"}'"""
    print(f"\n  curl {address}/forecast{key} {request}\n", flush=True)
    server.serve(artifacts, host=host, port=port)
