"""Stage 4: a table in any layout becomes blocks, each with the readings of one variable."""
