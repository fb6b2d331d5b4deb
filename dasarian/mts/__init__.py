"""Which weather parameters go with rain: the Mahalanobis-Taguchi analysis, and a significance test beside it."""

from dasarian.mts.analysis import Analysis, analyse
from dasarian.mts.design import Design

__all__ = ["Analysis", "Design", "analyse"]
