"""Stage 3: cells become numbers, dates and times of day."""
