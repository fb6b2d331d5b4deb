"""Daily weather for crop models."""
