"""What the families that give one value a period have in common: lags, recursion, and paths from past errors."""
