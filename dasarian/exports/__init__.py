"""Forecasts for people and for other programs: tables, workbooks, gridded files and the bulletin."""
