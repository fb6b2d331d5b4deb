"""The store's contents as tables for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from dasarian.cli.printing import figure, percent, print_table, print_warnings, printable, say
from dasarian.cli.speech import wording
from dasarian.core.messages import Message
from dasarian.jobs.evaluate.result import Backtest, Comparison, LeadScores, Scored, Standing
from dasarian.jobs.guidance.words import kept_in_words
from dasarian.jobs.models.result import Contents, Findings, Models, ModelVersion
from dasarian.jobs.notes import data_warnings

MOST_SKIPPED = 40


def print_listing(store: Models) -> None:
    print_warnings(store.warnings)
    if not store.models:
        say("store.nothing_stored")
        return
    rows = [
        [
            model.name,
            f"{model.version or 'none'}{' (pinned)' * bool(model.pinned)}",
            wording().listing(model.versions[::-1], 4),
            f"{model.kind or '-'}{' (synthetic)' * model.synthetic}",
            model.step or "-",
            _span(model),
            ", ".join(model.families),
            len(model.sites),
        ]
        for model in store.models
    ]
    print_table(["model", "in use", "stored", "kind", "step", "data", "families", "sites"], rows, text_columns=7)
    print_warnings(each.fault for model in store.models for each in model.faults)


def _span(model: Contents) -> str:
    return f"{model.span.first} to {model.span.last}" if model.span else ""


def print_version(model: ModelVersion) -> None:
    print(f"{model.name} version {model.version}, of kind {model.kind}, made {model.created}")
    facts = {
        "Data": _span(model) + " (synthetic)" * model.synthetic,
        "Step": model.step,
        "Sites": wording().listing(site.name for site in model.sites),
        "Variables": ", ".join(model.variables),
        "Ocean indices": ", ".join(f"{name} to {month[:7]}" for name, month in model.indices.items()),
    }
    for title, fact in facts.items():
        if fact:
            print(f"{title}: {printable(fact)}")
    print_warnings(data_warnings(model.quality, None, {site.name for site in model.sites}))
    if model.families:
        print()
        print_backtest(model)
    if model.fits:
        print("\nWhat the fits found; --family F shows all of it:")
        rows = [[fit.family, _series_of(fit), fit.findings["summary"]] for fit in model.fits]
        print_table(["family", "series", "found"], rows, text_columns=3)


def print_evaluation(result: Backtest | Comparison) -> None:
    if isinstance(result, Backtest):
        if result.synthetic:
            say("evaluate.synthetic")
        print_backtest(result, by_lead=result.shown_by_lead)
        return
    known = {name: value for name, value in vars(result).items() if value is not None and name != "undefined"}
    shown = {name: f"{value:.6g}" if isinstance(value, float) else value for name, value in known.items()}
    print_table(["score", "value"], (shown | result.undefined).items(), text_columns=2)


def print_backtest(run: Scored, *, by_lead: bool = False) -> None:
    """Scores, then what the run left out."""
    if run.leaderboard:
        header = ["variable", "family", "skill", *(["lead"] if by_lead else ["foresight", "95 % interval"])]
        rows = map(_score_row, run.scores if by_lead else run.leaderboard)
        print_table([*header, "CRPS", "RMSE", "MAE", "80 % cover"], rows, text_columns=2)
    else:
        say("evaluate.no_backtest")
    lines = [Message("training.skipped_by", **vars(each)) for each in run.skipped[:MOST_SKIPPED]]
    if len(run.skipped) > MOST_SKIPPED:
        lines.append(Message("training.more_skipped", count=len(run.skipped) - MOST_SKIPPED))
    if lines:
        print("\n" + wording()("training.not_fitted"), *map(printable, lines), sep="\n  ")
    if guidance := getattr(run, "guidance", None):
        print("", *map(printable, kept_in_words(guidance)), sep="\n")
    for note in run.notes:
        print(f"\n{printable(note)}")


def _score_row(row: Standing | LeadScores) -> Sequence[object]:
    if isinstance(row, LeadScores):
        detail = [str(row.lead)]
    else:
        detail = [figure(row.foresight, 3), " to ".join(figure(end, 3) for end in row.judged_interval or [None])]
    errors = map(figure, (row.crps, row.rmse, row.mae))
    return [row.variable, row.family, figure(row.skill, 3), *detail, *errors, percent(row.cover)]


def print_findings(model: ModelVersion, family: str) -> None:
    print(f"{family} in {model.name} version {model.version}")
    _print_facts({"options": model.options[family]})
    if not model.fits:
        print("It has no findings to show.")
    for fit in model.fits:
        print(f"\n== {printable(_series_of(fit))} ==")
        _print_facts(fit.findings)


def _series_of(fit: Findings) -> str:
    sites, variables = {each.site for each in fit.series}, dict.fromkeys(each.variable for each in fit.series)
    return f"{', '.join(variables)} at {min(sites) if len(sites) == 1 else f'{len(sites)} sites'}"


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
    if isinstance(value, list | tuple):
        return (" | " if value and isinstance(value[0], str) else " ").join(map(_cell, value)) or "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else "-" if value is None else str(value)
