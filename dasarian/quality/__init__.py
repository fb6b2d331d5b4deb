"""Checks on a record, whether it came from a file, JSON or a data frame."""
