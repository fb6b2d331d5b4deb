"""List the model families, or one family's options."""

from typing import Annotated

from typer import Argument


def families(name: Annotated[str | None, Argument(help="Show this family's options.")] = None) -> None:
    from dataclasses import fields

    from dasarian.cli.printing import print_table
    from dasarian.families import REGISTRY, family_named
    from dasarian.families.options import allowed, as_text

    if name is None:
        rows = [
            [
                each.name,
                each.unit,
                ", ".join(f"{count} {step}s" for step, count in each.minimum_history.items()),
                each.summary,
            ]
            for each in map(family_named, REGISTRY)
        ]
        print_table(["family", "fitted to a", "needs", "method"], rows, text_columns=4)
        print("\n`dasarian families NAME` lists a family's options.")
        return
    family = family_named(name)
    print(family.summary)
    if not fields(family.options):
        print("It has no options.")
    for declared in fields(family.options):
        print(f"\n{name}.{declared.name}={as_text(declared.default)}")
        print(f"    {declared.metadata['text']} Takes {allowed(declared)}.")
    for preset, values in family.options.PRESETS.items():
        print(f"\n{name}.preset={preset}", *(f"{key}={as_text(value)}" for key, value in values.items()), sep="\n    ")
