"""Report each site's dry days, its rain so far against normal, and warnings of drought and heavy rain."""

from dasarian.cli.job_command import job_command
from dasarian.cli.printing import print_table, printable, say
from dasarian.cli.speech import wording
from dasarian.jobs.monitor.job import JOB
from dasarian.jobs.monitor.result import MonitorResult
from dasarian.report.sections.monitoring import network_rows, onset_in_words


def _print(result: MonitorResult) -> None:
    t = wording()
    say("monitor.as_of", date=result.as_of)
    print_table(*network_rows(result.sites, t), text_columns=3)
    say("monitor.key")
    for site in result.sites:
        lines: list[str] = [alert.text for alert in site.alerts]
        if len(result.sites) == 1:
            lines.append(site.dry_days.text if site.dry_days else site.undefined["dry_days"])
            lines += onset_in_words(site.season.onset, t) if site.season and site.season.onset else ()
        for line in lines:
            print(f"{printable(site.site)}: {printable(line)}")


monitor = job_command(JOB, _print, prints_whole=True)
