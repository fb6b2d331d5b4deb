"""Scores forecasts that were given out against what came."""
