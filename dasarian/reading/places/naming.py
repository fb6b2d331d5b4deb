"""What titles, and the names of sheets, files and folders, say of a table's site."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePosixPath

from dasarian.core.messages import Message
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Findings
from dasarian.quality.observations import UNNAMED_FILE
from dasarian.reading.formats.containers import Table
from dasarian.reading.headers.header import Header
from dasarian.reading.headers.roles import role_of
from dasarian.reading.sources import COMMON_NAMES, MONTHS, PLACE_ROLES, Source, plain

_DATE_OR_COPY = re.compile(
    r"(?:(?<![^\W_])|(?<=[^\W\d_]{3}))(?:18|19|20)\d\d(?:[-_ .]?[01]\d(?:[-_ .]?[0-3]\d)?)?(?![^\W_])"
    # The moment of a download, and the number of a copy.
    r"|(?<!\d)(?:20)?[12]\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d(?!\d)|\(\d+\)"
)
_MONTH_AND_SHORT_YEAR = re.compile(rf"(?<![^\W_])(?:{'|'.join(MONTHS)})[-_ ]?\d\d(?![^\W_])", re.IGNORECASE)
_SAYS_NOTHING = re.compile(
    r"(worksheet|sheet|lembar|data|table|daily|harian|monthly|bulanan|laporan|iklim|stats|statistics|rekap|year|tahun|thn)*\d?\d?"
)
_IN_PROSE = {
    "latitude": re.compile(r"\blatitude(?: +| *= *)(-?\d+\.?\d*)", re.IGNORECASE),
    "longitude": re.compile(r"\blongitude(?: +| *= *)(-?\d+\.?\d*)", re.IGNORECASE),
    "elevation": re.compile(r"^elevation\b.*= *(-?\d+\.?\d*) *(?:meters|\(m\))", re.IGNORECASE),
    "site": re.compile(r"^[! ]*(?:(?:site|station name) *=|[*$]weather[^:]*:) *([^!(]*[^!( ])", re.IGNORECASE),
}


def facts_in(lines: Iterable[Iterable[str]], source: Source) -> dict[str, str]:
    """What lines such as `Lintang : -6.26` say of the site, by role."""
    facts: dict[str, str] = {}
    for cells in lines:
        filled = [cell for cell in cells if cell]
        line = " ".join(filled)
        in_prose = {role: match[1] for role, pattern in _IN_PROSE.items() if (match := pattern.search(line))}
        facts = (in_prose or _labelled(filled, source)) | facts
    return facts


def _labelled(cells: Sequence[str], source: Source) -> dict[str, str]:
    """Each label's value follows it. A line of one label and one value may have them in either order."""
    parts = [part.strip(" #") for cell in cells for part in cell.split(":", 1) if part.strip(" #")]
    roles = [role_of(part, source)[0] for part in parts]
    if len(parts) != 2 and not any(":" in cell for cell in cells):
        return {}
    pairs = [
        *zip(roles, parts[1:], strict=False),
        *([(roles[1], parts[0])] if len(parts) == 2 and not roles[0] else []),
    ]
    labels = ("site", "site_id", *PLACE_ROLES)
    sides = dict(role_of(part, source) for part in parts)
    return {
        role: signed(value, sides.get(role))
        for role, value in pairs
        if role and role in labels and role_of(value, source)[0] not in labels
    }


def signed(degrees: str, side: str | None) -> str:
    """With the hemisphere that the label gives, as in `Lintang Selatan`, or with its feet."""
    return f"{degrees} {side}" if side in ("s", "w", "ft") and not degrees[-1:].isalpha() else degrees


def _under_names(lines: Sequence[Sequence[str]], source: Source) -> dict[str, str]:
    """From a row of names above a row of values. DSSAT writes -99 for a value that it lacks."""
    for names, values in pairwise(" ".join(row).replace("@", " ").split() for row in lines):
        facts = {source.role(plain(name)) or name: value for name, value in zip(names, values, strict=False)}
        if "latitude" in facts and "location_id" not in names and not facts["latitude"][0].isalpha():
            if re.fullmatch(r"-?[1-9]\d*", seconds := facts.get("utc_offset_seconds", "")):
                facts["utc_offset"] = f"{int(seconds) / 3600:+g}"
            return {role: value for role, value in facts.items() if not re.fullmatch(r"-99(\.0*)?", value)}
    return {}


@lru_cache(maxsize=64)
def title_facts(header: Header) -> dict[str, str]:
    facts = facts_in(header.title, header.source)
    if header.source.coordinates_above:
        facts |= _under_names(header.title, header.source)
    # weatherlink.com writes the station's name, and under it the span as "1/11/19 12:00 AM : 1 Year".
    lines = [" ".join(row).strip() for row in header.title] if header.source.titled_by_site else []
    names = [name for name, span in pairwise(lines) if re.match(r"\d.* : \d+ \w+$", span)]
    return {"site": names[0]} | facts if names else facts


def name_tables(tables: Sequence[Table], findings: Findings) -> None:
    """Gives each table the name of its site, for rows that name none.

    The title decides, then the sheet, the file and the folders, in turn. At each level, the one site that the titles
    there agree on comes before the level's own name.
    """
    titled = defaultdict(set)
    sheets: dict[str, list[str]] = defaultdict(list)
    by_code: dict[str, str] = {}
    for table in (table for table in tables if not table.site):
        sheets[table.path].append(table.sheet or "")
        facts = title_facts(table.header)
        table.site = name = facts.get("site", "")
        # Stations get renamed, but keep their number.
        if name and facts.get("site_id", "").strip("0-. "):
            table.site = by_code.setdefault(facts["site_id"], name)
        if table.site != name:
            findings.file("assumed", Message("found.same_id", name=name, usual=table.site), table.file)
        for level in _levels(table.path) if table.site else ():
            titled[level].add(table.site)
    by_year = {path for path, members in sheets.items() if _are_years_of_one_site(members)}
    for table in (table for table in tables if not table.site):
        names = [place_in(table.sheet or "") if len(sheets[table.path]) > 1 and table.path not in by_year else ""]
        for depth, level in enumerate(_levels(table.path)):
            names += [*titled[level]] if len(titled[level]) == 1 else []
            names.append(place_in(level.name if depth else level.stem))
        table.site = next(filter(None, names), UNNAMED_FILE)
        is_stated = any(table.header.first(role) or role in title_facts(table.header) for role in ("site", "site_id"))
        if not is_stated and not any(table.site in titled[level] for level in _levels(table.path)):
            findings.guessed_sites.setdefault(table.site, table.file)
        if table.path in by_year:
            findings.file("assumed", Message("found.year_sheets", site=table.site), table.path)


def _are_years_of_one_site(sheets: Sequence[str]) -> bool:
    """Sheets of different years whose names do not agree on a site, such as `2019 Stats` and `Rain 2020 final`."""
    years = [re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", name) for name in sheets]
    if not all(years) or len({found[0] for found in years}) < len(sheets):
        return False
    counts = Counter(map(place_in, sheets))
    return len(counts) > 1 and sum(count > 1 for name, count in counts.items() if name) < 2


def point_name(north: float, east: float) -> str:
    return f"{abs(north):.4f}{'NS'[north < 0]}_{abs(east):.4f}{'EW'[east < 0]}"


def place_in_path(path: str) -> str:
    return place_in(_levels(path)[0].stem) or UNNAMED_FILE


@lru_cache(maxsize=64)
def _levels(path: str) -> tuple[PurePosixPath, ...]:
    file = PurePosixPath(path.replace("\\", "/"))
    return file, *file.parents


@lru_cache(maxsize=256)
def place_in(name: str) -> str:
    """A name without its dates and variables, so that `kediri-rain-2019` and `kediri-2020` are one site."""
    undated = re.sub(r"([-_ ])\1+", r"\1", _MONTH_AND_SHORT_YEAR.sub("", _DATE_OR_COPY.sub("", name)))
    pieces = re.split(r"([-_ ]+)", undated)
    kept = ""
    for gap, word in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        is_month = plain(word) in MONTHS and (undated != name or len(pieces) == 1)
        is_variable = len(word) > 3 and COMMON_NAMES.get(plain(word)) in VARIABLES
        kept += gap + word if plain(word) and not is_month and not is_variable else ""
    return (
        "" if _SAYS_NOTHING.fullmatch(plain(kept)) or COMMON_NAMES.get(plain(name)) in VARIABLES else kept.strip("-_ ")
    )
