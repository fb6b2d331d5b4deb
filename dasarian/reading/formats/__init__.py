"""Stage 1: files, data frames and xarray objects become tables of cells."""
