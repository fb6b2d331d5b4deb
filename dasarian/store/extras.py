"""What a feature keeps in a version beside the fits, such as daily records. It is loaded only when it is asked for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from dasarian.core.messages import stored


@dataclass(frozen=True)
class Extra:
    """Each value is made of dicts, lists, plain values, numeric arrays and messages."""

    whole: Any = None
    # Read once for each site that the version holds, a few sites at a time, so it may compute its values.
    by_site: Mapping[str, Any] = field(default_factory=dict)
    # Small and without arrays. It goes into the manifest, under the extra's name.
    summary: Any = None


def shard_name(extra: str, site_shard: str | None = None) -> str:
    return f"extra-{extra}-{site_shard or 'whole'}"


def extra_shards(extras: Mapping[str, Extra], shard_of: Mapping[str, str]) -> Iterator[tuple[str, object]]:
    """Sites are grouped as their series are."""
    groups = defaultdict(list)
    for site, shard in shard_of.items():
        groups[shard].append(site)
    for name, extra in sorted(extras.items()):
        if extra.whole is not None:
            yield shard_name(name), stored(extra.whole)
        for shard, sites in groups.items():
            if held := {site: stored(value) for site in sites if (value := extra.by_site.get(site)) is not None}:
                yield shard_name(name, shard), held
