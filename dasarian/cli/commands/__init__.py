"""One module for each command, holding a function (or a Typer group) of the module's own name.

Every module is imported for `--help`, so each imports the library inside its function.
"""
