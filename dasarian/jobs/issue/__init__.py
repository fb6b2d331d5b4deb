"""Keeps a forecast as it was given out."""
