"""The backtest, its scores, and skill over climatology."""
