"""What the jobs say by the day."""
