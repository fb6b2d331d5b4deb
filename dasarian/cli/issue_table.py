"""Issued forecasts and their scores for the terminal."""

from dasarian.cli.printing import print_table, printable, say
from dasarian.cli.speech import wording
from dasarian.jobs.issue.result import IssuedForecast, Issues
from dasarian.jobs.result import Result
from dasarian.jobs.verify.result import Verification


def receipt(issued: IssuedForecast) -> str:
    t, facts = wording(), {name: getattr(issued, name) for name in ("number", "model", "start", "time")}
    kept = t("issue.repeated" if issued.repeated else "issue.kept", **facts)
    return printable(f"{kept} {t('issue.hindcast')}" if issued.hindcast else kept)


def print_issued(result: Result) -> None:
    if isinstance(result, Issues) and not result.issued:
        say("issue.none", model=result.model)
        return
    flat, t = result.table(), wording()
    header = [t.say(column.title or t.name("column", column.name)) for column in flat.columns]
    print_table(header, flat.rows, text_columns=4)


def print_verification(result: Verification) -> None:
    from dasarian.report.sections.verification import groups_of, score_rows, title_of

    t = wording()
    say("verify.counts", issues=result.issues, awaited=result.awaited)
    for kind, each in result.each():
        print(f"\n{printable(title_of(kind, each, t))}")
        for by, rows in groups_of(each, t).items():
            print()
            print_table(*score_rows(by, rows, t))
        if each.reliability:
            print()
            shares = [t("column.observed"), *map(t.percent, each.reliability.values())]
            print_table(
                [t("scores.forecast_chance"), *(t.percent(float(level)) for level in each.reliability)], [shares]
            )
