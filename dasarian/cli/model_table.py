"""The store's contents as tables for people."""

from collections.abc import Mapping
from typing import Any

from dasarian.cli.printing import print_scores, print_skipped, print_table, print_warnings, printable
from dasarian.errors import listing


def print_listing(answer: Mapping[str, Any]) -> None:
    if not answer["models"]:
        print("The store is empty. `dasarian train` and `dasarian demo` add to it.")
        return
    rows = [
        [
            model["name"],
            f"{model['version'] or 'none'} of {len(model['versions'])}",
            f"{model.get('kind', '-')}{' (synthetic)' * model.get('synthetic', False)}",
            model.get("step", "-"),
            " to ".join(model.get("span", {}).values()),
            listing(model.get("families", [])),
            len(model.get("sites", [])),
        ]
        for model in answer["models"]
    ]
    print_table(["model", "version", "kind", "step", "data", "families", "sites"], rows, text_columns=6)
    print_warnings(fault["fault"] for model in answer["models"] for fault in model["faults"])


def print_version(manifest: Mapping[str, Any]) -> None:
    print(f"{manifest['name']} version {manifest['version']}, of kind {manifest['kind']}, made {manifest['created']}")
    facts = {
        "Data": " to ".join(manifest.get("span", {}).values()) + " (synthetic)" * manifest.get("synthetic", False),
        "Step": manifest.get("step"),
        "Sites": listing(site["name"] for site in manifest.get("sites", [])),
        "Variables": listing(manifest.get("variables", [])),
        "Ocean indices": listing(f"{name} to {month[:7]}" for name, month in manifest.get("indices", {}).items()),
    }
    for title, fact in facts.items():
        if fact:
            print(f"{title}: {printable(fact)}")
    if "leaderboard" in manifest:
        print()
        print_scores(manifest["leaderboard"])
        print_skipped(manifest["skipped"])
