"""The coming year of each series."""
