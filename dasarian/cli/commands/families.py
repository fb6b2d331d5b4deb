"""List the model families, or one family's options."""

from typing import Annotated

from typer import Argument


def families(name: Annotated[str | None, Argument(help="Show this family's options.")] = None) -> None:
    from dataclasses import fields

    from dasarian.cli.printing import print_table, printable, say, titles
    from dasarian.cli.speech import wording
    from dasarian.families import REGISTRY, family_named
    from dasarian.families.options import allowed, as_text

    t = wording()
    if name is None:
        rows = [
            [
                each.name,
                t.name("method", each.unit),
                ", ".join(t.count(count, step) for step, count in each.minimum_history.items()),
                each.summary,
            ]
            for each in map(family_named, REGISTRY)
        ]
        print_table([t("listing.family"), *titles("unit", "needs", "method", topic="method")], rows, text_columns=4)
        print()
        say("method.more")
        return
    family = family_named(name)
    print(printable(family.summary))
    if not fields(family.options):
        say("method.no_options")
    for declared in fields(family.options):
        print(f"\n{name}.{declared.name}={as_text(declared.default)}")
        print("   ", t("method.takes", text=declared.metadata["text"], allowed=allowed(declared)))
    for preset, values in family.options.PRESETS.items():
        print(f"\n{name}.preset={preset}", *(f"{key}={as_text(value)}" for key, value in values.items()), sep="\n    ")
