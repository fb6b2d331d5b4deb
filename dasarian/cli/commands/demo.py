from dasarian.cli import options as shared


def demo(
    artifacts: shared.Artifacts = shared.DEFAULT_STORE, port: shared.Port = 8000, host: shared.Host = "127.0.0.1"
) -> None:
    """Train three models on synthetic data that run up to the present, and serve them."""
    from dasarian.cli.printing import print_scores, progress_bar
    from dasarian.store.versions import Store
    from service import server
    from training.demo import demo_panels
    from training.run import train

    for name, panel in demo_panels().items():
        model = train(panel, Store(artifacts), name, synthetic=True, progress=progress_bar)
        print(f"Published {model.version}, trained on synthetic data:")
        print_scores(model.manifest["leaderboard"])
        print()
    address = f"http://localhost:{port}"
    print(f"The API docs are at {address}/docs. Try:\n")
    print(f"""  curl {address}/forecast -H 'Content-Type: application/json' -d '{{"model": "demo"}}'\n""", flush=True)
    server.serve(artifacts, host=host, port=port)
