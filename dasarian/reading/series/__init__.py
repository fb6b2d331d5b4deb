"""Stage 7: the blocks are joined into one checked track for each site and variable."""
