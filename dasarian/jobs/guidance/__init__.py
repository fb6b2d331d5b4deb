"""Guidance in a job: taking it in, forecasting with it, and saying what was used."""
