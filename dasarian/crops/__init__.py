"""Crop water and planting dates, read from a forecast's paths. `dasarian.crops.answer.plan` does the whole job."""
