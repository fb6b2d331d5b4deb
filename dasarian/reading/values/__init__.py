"""Stage 6: codes are decoded, and values converted to our units."""
