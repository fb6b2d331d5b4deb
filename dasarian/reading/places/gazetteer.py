"""One list of sites from all the files, the user's list and the options."""

import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np

from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.quality.findings import Findings, Note
from dasarian.reading.layout.blocks import Block
from dasarian.reading.options import ReadOptions

LONGEST_NAME = 200


def settled_sites(blocks: list[Block], listed: list[Site], options: ReadOptions, findings: Findings) -> dict[str, Site]:
    """The blocks' sites become these, also where several names stand for one."""
    names = _one_name(blocks, options.site) if options.site else _usual_spellings(blocks, findings)
    sites: dict[str, Site] = {}
    renamed: dict[int, list[Site]] = {}
    originals = [block.sites for block in blocks]
    for block, members in zip(blocks, originals, strict=True):
        if id(members) not in renamed:
            renamed[id(members)] = [replace(one, name=names[one.name]) if one.name in names else one for one in members]
            for site in renamed[id(members)]:
                sites[site.name] = sites[site.name].updated(site) if site.name in sites else site
        block.sites = renamed[id(members)]
    if too_long := next((name for name in sites if len(name) > LONGEST_NAME), None):
        raise InputError("read.long_name", "site", name=too_long, most=LONGEST_NAME)
    by_name = {_folded(site.name): site for site in listed}
    for name, site in sites.items():
        if entry := by_name.get(_folded(name)):
            sites[name] = site.updated(replace(entry, name=name))
    if listed and (absent := [name for name in sites if _folded(name) not in by_name]):
        findings.notes.append(Note("coordinates", Message("found.unlisted", sites=absent)))
    if (offset := options.utc_offset) is not None:
        # The zone answers for the sites whose times are in UTC. Where none are, it is every site's.
        in_utc = {
            site.name for one in blocks if one.offsets is not None and not one.offsets.any() for site in one.sites
        }
        asked = [name for name in in_utc if sites[name].utc_offset is None] or list(sites)
        sites |= {name: replace(sites[name], utc_offset=offset) for name in asked}
    for members in renamed.values():
        members[:] = [sites[site.name] for site in members]
    return sites


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _one_name(blocks: list[Block], name: str) -> dict[str, str]:
    by_table: dict[int, set[str]] = {}
    for block in blocks:
        present = by_table.setdefault(int(block.rows[0]), set())
        present |= {_folded(site.name) for site in block.sites}
        if len(present) > 1:
            raise InputError("read.several_sites", "site", sites=sorted(present))
    return {site.name: name for block in blocks for site in block.sites}


def _usual_spellings(blocks: list[Block], findings: Findings) -> dict[str, str]:
    """Names that differ only in case or a final point take the spelling that most rows have."""
    names = {site.name for members in {id(block.sites): block.sites for block in blocks}.values() for site in members}
    if len(set(map(_folded, names))) == len(names):
        return {}
    rows = Counter[str]()
    for block in blocks:
        for site, count in zip(block.sites, np.bincount(block.site_codes, minlength=len(block.sites)), strict=True):
            rows[site.name] += int(count)
    usual: dict[str, str] = {}
    spellings = {name: usual.setdefault(_folded(name), name) for name, _ in rows.most_common()}
    for name, spelling in spellings.items():
        if name != spelling:
            findings.notes.append(Note("assumed", Message("found.spelling", name=name, usual=spelling), spelling))
    return spellings
