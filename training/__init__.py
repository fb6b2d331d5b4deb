"""Offline work: fit and backtest every family, then publish a version."""
