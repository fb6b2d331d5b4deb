"""The service's settings. Each can be set in the environment, as DASARIAN_ and its name."""

from pathlib import Path

from pydantic import PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DASARIAN_", env_ignore_empty=True)

    artifacts: Path = Path("artifacts")
    api_key: SecretStr | None = None
    database_url: SecretStr | None = None
    # Without a key, writes are taken only if the address that `serve` listens on is loopback, or with `open_writes`.
    listens_on: str | None = None
    open_writes: bool = False
    cors_origins: list[str] = []
    request_log: bool = True
    max_body_bytes: PositiveInt = 64_000_000
    # A larger body is handled by a process of its own, because parsing it would stall this one.
    isolate_above_bytes: PositiveInt = 6_000_000
    max_waiting: PositiveInt = 64  # heavy requests, in each worker
    body_patience_seconds: PositiveFloat = 15  # how long a body may stall
    shutdown_seconds: PositiveInt = 45  # inside the 60 that Compose allows
