"""Stage 2: what a table's header, title and legend say."""
