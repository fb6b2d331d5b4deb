"""Find which weather parameters go with rain.

With --model, print a stored analysis and score the files' rows against it.
"""

from typing import Annotated

from typer import Option

from dasarian.cli import mts_options
from dasarian.cli import options as shared
from dasarian.cli.files import FileReader
from dasarian.cli.groups import with_groups
from dasarian.core.errors import InputError


@with_groups
def mts(
    paths: shared.Paths = None,
    parameters: mts_options.Parameters = None,
    group_by: mts_options.GroupBy = None,
    lead: mts_options.Lead = None,
    main_site: mts_options.MainSite = None,
    seed: Annotated[int | None, Option(min=0, max=2**32 - 1, metavar="N", help="For the bees and the splits.")] = None,
    details: Annotated[bool, Option("--details", help="Print every table of each group.")] = False,
    rows: Annotated[int, Option(min=0, metavar="N", help="Rows of each group to include in JSON.")] = 0,
    model: shared.ModelName = None,
    version: shared.VersionNumber = None,
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    output_format: shared.OutputFormat = shared.Format.TABLE,
    *,
    files: FileReader,
) -> None:
    from dasarian.cli.mts_table import print_analysis
    from dasarian.cli.printing import print_json, print_warnings
    from dasarian.mts import Design, analyse, open_analysis
    from dasarian.store.catalog import Catalog

    if model is None and (not paths or version):
        raise InputError("There is nothing to work on.", cure="Give station files, --model NAME, or both.")
    asked = mts_options.design_fields(parameters, group_by, lead, seed)
    if model is None:
        answer = analyse(files.read(paths or ()).records, Design(**asked), main_site=main_site).answer(rows=rows)
    else:
        stored = open_analysis(Catalog(artifacts).version(model, version))
        stored.refuse_changes(asked)
        answer = stored.answer(files.read(paths).records if paths else (), main_site=main_site, rows=rows)
    print_warnings(answer["warnings"])
    if output_format is shared.Format.JSON:
        print_json(answer)
    else:
        print_analysis(answer, details=details)
