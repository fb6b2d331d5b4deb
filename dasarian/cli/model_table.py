"""The store's contents as tables for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from dasarian.cli.printing import (
    figure,
    formatted,
    line,
    percent,
    print_table,
    print_warnings,
    printable,
    say,
    titles,
    worded,
)
from dasarian.cli.speech import wording
from dasarian.core.messages import Message
from dasarian.jobs.evaluate.result import Backtest, Comparison, LeadScores, Scored, Standing
from dasarian.jobs.guidance.words import kept_in_words
from dasarian.jobs.models.result import Contents, Findings, Models, ModelVersion
from dasarian.jobs.notes import data_warnings

MOST_SKIPPED = 40
# The columns of findings whose cells are words of ours.
_OF_WORDS = ("term", "stopped_by", "input")


def print_listing(store: Models) -> None:
    print_warnings(store.warnings)
    if not store.models:
        say("store.nothing_stored")
        return
    rows = [
        [
            model.name,
            f"{model.version or line('none')}{worded('listing.pinned') * bool(model.pinned)}",
            wording().listing(model.versions[::-1], 4),
            f"{model.kind or '-'}{worded('listing.synthetic') * model.synthetic}",
            model.step or "-",
            _span(model),
            ", ".join(model.families),
            len({site.name for site in (*model.sites, *model.added_sites)}),
        ]
        for model in store.models
    ]
    print_table(_titles("model", "in_use", "stored", "kind", "step", "data", "families", "sites"), rows, text_columns=7)
    print_warnings(each.fault for model in store.models for each in model.faults)


def _titles(*names: str) -> list[str]:
    return titles(*names, topic="listing")


def _span(model: Contents) -> str:
    return line("span", first=model.span.first, last=model.span.last) if model.span else ""


def print_version(model: ModelVersion) -> None:
    print(worded("listing.made", name=model.name, version=model.version, kind=model.kind, created=model.created))
    facts = {
        "data": _span(model) + worded("listing.synthetic") * model.synthetic,
        "step": model.step,
        "sites": wording().listing(site.name for site in model.sites),
        "variables": ", ".join(model.variables),
        "indices": ", ".join(line("index_to", name=name, month=month[:7]) for name, month in model.indices.items()),
    }
    for title, fact in zip(_titles(*facts), facts.values(), strict=True):
        if fact:
            print(f"{title.capitalize()}: {printable(fact)}")
    print_warnings(data_warnings(model.quality, None, {site.name for site in model.sites}))
    if model.families:
        print()
        print_backtest(model)
    if model.fits:
        print(f"\n{worded('listing.fits')}")
        rows = [[fit.family, _series_of(fit), fit.findings["summary"]] for fit in model.fits]
        print_table(_titles("family", "series", "found"), rows, text_columns=3)


def print_evaluation(result: Backtest | Comparison) -> None:
    if isinstance(result, Backtest):
        if result.synthetic:
            say("evaluate.synthetic")
        print_backtest(result, by_lead=result.shown_by_lead)
        return
    known = {name: value for name, value in vars(result).items() if value is not None and name != "undefined"}
    shown = {name: formatted(value, ".6g") if isinstance(value, float) else value for name, value in known.items()}
    print_table(_titles("score", "value"), (shown | result.undefined).items(), text_columns=2)


def print_backtest(run: Scored, *, by_lead: bool = False) -> None:
    """Scores, then what the run left out."""
    if run.leaderboard:
        header = ["variable", "family", "skill", *(["lead"] if by_lead else ["foresight", "interval"])]
        rows = map(_score_row, run.scores if by_lead else run.leaderboard)
        print_table(_titles(*header, "CRPS", "RMSE", "MAE", "cover"), rows, text_columns=2)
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
        ends = [figure(end, 3) for end in row.judged_interval or ()]
        detail = [figure(row.foresight, 3), line("span", first=ends[0], last=ends[1]) if ends else "-"]
    errors = map(figure, (row.crps, row.rmse, row.mae))
    return [row.variable, row.family, figure(row.skill, 3), *detail, *errors, percent(row.cover)]


def print_findings(model: ModelVersion, family: str) -> None:
    print(worded("listing.family_in", family=family, name=model.name, version=model.version))
    # An option keeps the name that it is typed with.
    for name, value in model.options[family].items():
        print(f"{worded('fit.options')}: {name.replace('_', ' ')}: {printable(_cell(value))}")
    if not model.fits:
        say("listing.no_findings")
    for fit in model.fits:
        print(f"\n== {printable(_series_of(fit))} ==")
        _print_facts(fit.findings)


def _series_of(fit: Findings) -> str:
    sites, variables = {each.site for each in fit.series}, dict.fromkeys(each.variable for each in fit.series)
    return worded(f"listing.at_site{'s' * (len(sites) > 1)}", variables=variables, site=min(sites), count=len(sites))


def _print_facts(facts: Mapping[str, Any], within: str = "") -> None:
    for name, value in facts.items():
        title = within + _named(name).replace("_", " ")
        first = value[0] if isinstance(value, list) and value else None
        if isinstance(value, dict):
            _print_facts(value, f"{title}: ")
        elif isinstance(first, dict):
            # A matrix does not fit in a cell; its marks stand for it.
            columns = [column for column in first if column != "matrix"]
            print(f"\n{title}:")
            rows = [[_named(row[each]) if each in _OF_WORDS else _cell(row[each]) for each in columns] for row in value]
            print_table(titles(*columns, topic="fit"), rows)
            print()
        elif isinstance(first, list):
            print(f"{title}:", *("".join(f"{_cell(cell):>11}" for cell in row) for row in value), sep="\n")
        else:
            print(f"{title}: {printable(_cell(value))}")


def _named(name: str) -> str:
    return wording().name("fit", name)


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return (" | " if value and isinstance(value[0], str) else " ").join(map(_cell, value)) or "-"
    if isinstance(value, bool):
        return line("yes" if value else "no")
    return formatted(value, ".4g") if isinstance(value, float) else "-" if value is None else wording().say(value)
