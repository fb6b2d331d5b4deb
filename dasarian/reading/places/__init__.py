"""Stage 5: which site each reading belongs to, and where that is."""
