"""The store's contents as tables for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from dasarian.cli.printing import print_scores, print_skipped, print_table, print_warnings, printable
from dasarian.core.errors import listing


def print_listing(answer: Mapping[str, Any]) -> None:
    if not answer["models"]:
        print("The store is empty. `dasarian train` and `dasarian demo` add to it.")
        return
    rows = [
        [
            model["name"],
            f"{model['version'] or 'none'}{' (pinned)' * bool(model['pinned'])}",
            listing(model["versions"][::-1], 4),
            f"{model.get('kind', '-')}{' (synthetic)' * model.get('synthetic', False)}",
            model.get("step", "-"),
            " to ".join(model.get("span", {}).values()),
            listing(model.get("families", [])),
            len(model.get("sites", [])),
        ]
        for model in answer["models"]
    ]
    print_table(["model", "in use", "stored", "kind", "step", "data", "families", "sites"], rows, text_columns=7)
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
        print_backtest(manifest["leaderboard"], manifest)
    if manifest.get("fits"):
        print("\nWhat the fits found; --family F shows all of it:")
        rows = [[fit["family"], _series_of(fit), fit["findings"]["summary"]] for fit in manifest["fits"]]
        print_table(["family", "series", "found"], rows, text_columns=3)


def print_backtest(rows: Sequence[Mapping[str, Any]], run: Mapping[str, Any]) -> None:
    """Scores, then what the training `run` left out."""
    print_scores(rows)
    # A reason need not name its family, and several families may skip one series.
    print_skipped([each | {"variable": f"{each['variable']} by {each['family']}"} for each in run.get("skipped", [])])
    for note in run.get("notes", []):
        print(f"\n{note}")


def print_findings(manifest: Mapping[str, Any], family: str) -> None:
    print(f"{family} in {manifest['name']} version {manifest['version']}")
    _print_facts({"options": manifest["options"][family]})
    if not manifest["fits"]:
        print("It has no findings to show.")
    for fit in manifest["fits"]:
        print(f"\n== {printable(_series_of(fit))} ==")
        _print_facts(fit["findings"])


def _series_of(fit: Mapping[str, Any]) -> str:
    sites, variables = (dict.fromkeys(each[part] for each in fit["series"]) for part in ("site", "variable"))
    return f"{listing(variables)} at {listing(sites) if len(sites) == 1 else f'{len(sites)} sites'}"


def _print_facts(facts: Mapping[str, Any], within: str = "") -> None:
    for name, value in facts.items():
        title = within + name.replace("_", " ")
        first = value[0] if isinstance(value, list) and value else None
        if isinstance(value, dict):
            _print_facts(value, f"{title}: ")
        elif isinstance(first, dict):
            # A matrix does not fit in a cell; its marks stand for it.
            columns = [column for column in first if column != "matrix"]
            print(f"\n{title}:")
            print_table(columns, [[_cell(row[column]) for column in columns] for row in value])
            print()
        elif isinstance(first, list):
            print(f"{title}:", *("".join(f"{_cell(cell):>11}" for cell in row) for row in value), sep="\n")
        else:
            print(f"{title}: {printable(_cell(value))}")


def _cell(value: object) -> str:
    if isinstance(value, list):
        return (" | " if value and isinstance(value[0], str) else " ").join(map(_cell, value)) or "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else "-" if value is None else str(value)
