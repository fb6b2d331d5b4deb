"""The models job: what the store holds."""
