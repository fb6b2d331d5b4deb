"""The evaluate job: a backtest, or the scores of a forecast from anywhere."""
