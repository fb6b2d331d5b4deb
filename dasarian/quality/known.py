"""What is already known of the sites, which new values are judged against."""

from collections.abc import Sequence
from typing import Protocol

from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step


class KnownRecord(Protocol):
    """A trained model is one."""

    name: str
    step: Step

    @property
    def site_names(self) -> Sequence[str]: ...

    def site(self, name: str) -> Site: ...

    def require_site(self, site: str, field: str = ...) -> None: ...

    def has(self, key: Key) -> bool: ...

    def history(self, key: Key) -> Series: ...
