"""Climate classes and rainy seasons, of observations or of a forecast's paths."""

from dasarian.classes.answer import classify

__all__ = ["classify"]
