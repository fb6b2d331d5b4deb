"""A scheme as a table for people."""

from dasarian.cli.forecast_table import age_of, print_heading
from dasarian.cli.printing import figure, percent, print_table, printable
from dasarian.cli.speech import wording
from dasarian.jobs.scheme.result import SchemeResult
from dasarian.report.scheme import pattern_lines


def print_scheme(result: SchemeResult) -> None:
    print_heading(result)
    print(f"\n{printable(result.site)}\n{age_of(result, result.last_observation)}\n")
    notes = (each.text for each in (*result.notes, *result.et0.assumed))
    for line in (result.advice.text, *pattern_lines(result, wording()), *notes):
        print(printable(line))
    print()
    crops = (
        [number, each.pattern, each.crop, each.date, each.planted, each.harvest]
        for number, group in enumerate(result.groups, 1)
        for each in group.crops
    )
    print_table(["group", "pattern", "crop", "start", "planted", "harvest"], crops, text_columns=6)
    print("\nFlows at the intake, in l/s. K is supply ÷ demand.")
    groups = [f"group {number + 1}" for number in range(len(result.groups))]
    rows = (
        [
            row.start,
            *(figure(flow, 1) for flow in (*row.need, row.demand, row.supply)),
            figure(row.k),
            percent(row.shortage),
        ]
        for row in result.dasarians
    )
    print_table(["dasarian", *groups, "demand", "supply", "K", "shortage"], rows)
