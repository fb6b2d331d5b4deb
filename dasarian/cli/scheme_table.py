"""A scheme as a table for people."""

from dasarian.cli.forecast_table import age_of, print_heading
from dasarian.cli.plan_table import crop_name
from dasarian.cli.printing import chance, figure, line, print_table, printable, titles
from dasarian.cli.speech import wording
from dasarian.jobs.scheme.result import SchemeResult
from dasarian.report.scheme import pattern_lines


def print_scheme(result: SchemeResult) -> None:
    print_heading(result)
    print(f"\n{printable(result.site)}\n{age_of(result, result.last_observation)}\n")
    notes = (each.text for each in (*result.notes, *result.et0.assumed))
    for said in (result.advice.text, *pattern_lines(result, wording()), *notes):
        print(printable(said))
    print()
    crops = (
        [number, each.pattern, crop_name(each.crop), each.date, each.planted, each.harvest]
        for number, group in enumerate(result.groups, 1)
        for each in group.crops
    )
    print_table(titles("group", "pattern", "crop", "start", "planted", "harvest"), crops, text_columns=6)
    print(f"\n{line('flows')}")
    groups = [f"{line('group')} {number + 1}" for number in range(len(result.groups))]
    rows = (
        [
            row.start,
            *(figure(flow, 1) for flow in (*row.need, row.demand, row.supply)),
            figure(row.k),
            chance(row.shortage),
        ]
        for row in result.dasarians
    )
    print_table(titles("dasarian", *groups, "demand", "supply", "K", "shortage"), rows)
