"""The product's texts. `texts/TOPIC.toml` holds those whose codes begin with TOPIC, and is read when first needed.

An entry is `name = [English, Indonesian]`. One with a cure is `name.text` and `name.cure`, with `name.cure_command`,
`cure_library` or `cure_page` where that interface needs another. `Wording` explains the placeholders.
"""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from types import MappingProxyType

from dasarian.core.language import Language

_FOLDER = Path(__file__).with_name("texts")


@cache
def topic(name: str, language: Language) -> Mapping[str, str]:
    """By code. A cure is under `CODE.cure`."""
    position, texts = list(Language).index(language), {}
    for entry, value in tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")).items():
        for part, versions in value.items() if isinstance(value, dict) else [("text", value)]:
            texts[f"{name}.{entry}" if part == "text" else f"{name}.{entry}.{part}"] = versions[position]
    return MappingProxyType(texts)


@lru_cache(maxsize=4096)
def template(code: str, language: Language) -> str | None:
    return topic(code.partition(".")[0], language).get(code)


@lru_cache(maxsize=4096)
def has_cure(code: str) -> bool:
    return any(each.startswith(f"{code}.cure") for each in topic(code.partition(".")[0], Language.ENGLISH))


def catalogue(language: Language) -> dict[str, str]:
    """Every text, by code."""
    return {code: text for file in sorted(_FOLDER.glob("*.toml")) for code, text in topic(file.stem, language).items()}
