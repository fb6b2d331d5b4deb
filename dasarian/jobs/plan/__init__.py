"""Planting windows, crop water and the best sequence of crops."""
