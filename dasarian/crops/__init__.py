"""Crop water and planting dates, read from a forecast's paths."""

from dasarian.crops.answer import plan
from dasarian.crops.catalog import CROPS, Crop
from dasarian.crops.conditions import Conditions

__all__ = ["CROPS", "Conditions", "Crop", "plan"]
