"""Periods, variables, series, paths, errors and messages: what every other folder builds on."""
