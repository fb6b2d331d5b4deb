"""Climate classes and rainy seasons, of observations or of a forecast."""
