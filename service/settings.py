"""The service's settings. Each can be set in the environment, as DASARIAN_ and its name."""

from pathlib import Path

from pydantic import PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DASARIAN_")

    artifacts: Path = Path("artifacts")
    max_body_bytes: PositiveInt = 100_000_000
