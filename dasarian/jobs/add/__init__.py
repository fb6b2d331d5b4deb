"""Keeps observations for a model, and lists, undoes and exports what has been kept."""
