"""What a store keeps beside its versions: added observations and issued forecasts.

`handle`, `added`, `overlay` and `updated` are on every forecast's path, so they never import SQLAlchemy.
"""
