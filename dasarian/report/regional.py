"""A region's maps, one as an SVG file or all as a bulletin with the table and the warnings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from dasarian.core import periods
from dasarian.core.errors import CannotFitError
from dasarian.core.language import Language
from dasarian.core.messages import Message
from dasarian.core.wording import Wording
from dasarian.jobs.age import age_in_words, is_stale
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.history import SYNTHETIC, History
from dasarian.jobs.monitor.site import LEVELS
from dasarian.report.bulletin import document
from dasarian.report.maps import layers
from dasarian.report.maps.drawing import Layer, map_svg
from dasarian.report.maps.ground import Ground
from dasarian.report.markup import Content, Html, section, table, tag
from dasarian.report.region import Region
from dasarian.report.sections import notices
from dasarian.report.source import source_in_words

LAYERS: Mapping[str, Callable[[Region, Wording], Layer]] = {
    "outlook": layers.outlook,
    "terciles": layers.terciles,
    "onset": layers.onset,
    "planting": layers.planting,
    "dry_days": layers.dry_days,
    "season": layers.season,
}
# More would not be a few pages.
MOST_ROWS = 200


def one_map(request: BulletinRequest, history: History, name: str, language: Language = Language.ENGLISH) -> Html:
    """It stands alone, so it says how old its data are and where it came from."""
    t, region, ground = Wording(language), Region(request, history, alone=True), Ground(history, request.boundaries)
    layer = LAYERS[name](region, t)
    notes = [
        *[t("trust.synthetic")] * history.synthetic,
        " ".join([_age(history, t), *source_in_words(region.about, t)]),
    ]
    return map_svg(layer, ground, t, notes)


def regional_page(request: BulletinRequest, history: History, language: Language = Language.ENGLISH) -> str:
    t = Wording(language)
    return document(t("map.bulletin"), _sheet(request, history, t), t)


def _sheet(request: BulletinRequest, history: History, t: Wording) -> Html:
    region, ground, drawn, absent = Region(request, history), Ground(history, request.boundaries), {}, []
    # Old rain is not this season's.
    old = is_stale(history.step, history.input_end - 1, history.start)
    for name, make in LAYERS.items():
        if old and name in ("dry_days", "season"):
            continue
        try:
            drawn[name] = make(region, t)
        except CannotFitError as error:
            if name == "outlook":
                raise
            absent.append(Message("map.absent", title=Message(f"map.{name}"), reason=error.message))
    step, model = history.step, history.model
    heading = tag("p", f"{t('map.bulletin')} · {t.period(step, periods.label(step, history.start))}")
    count = t(f"map.{_kind(history)}", count=len(history.selected))
    behind = notices.wants_newer(request, history, history.input_end - 1)
    notes = [each for each in region.warnings if each != SYNTHETIC] + absent
    return tag(
        "article.report.regional",
        tag("header", heading, tag("h1", f"{model.name}: {count}" if model else count)),
        notices.synthetic_label(history.synthetic, t),
        notices.scenario_label(region.about, t),
        tag("p.notice.age" if behind else "p.note.age", _age(history, t), f" {t('trust.stale')}" * behind),
        tag("div.maps", (tag("figure", map_svg(layer, ground, t)) for layer in drawn.values())),
        section(t("map.alerts"), _alerts(region, t)),
        section(t("trust.title"), tag("p.skill", _trust(region, t)), tag("p.note", t("trust.range"))),
        section(t("map.table"), _table(region, drawn, t)),
        section(
            t("source.title"),
            tag("p.note", " ".join(source_in_words(region.about, t))),
            notices.library_notes(notes, t),
        ),
    )


def _kind(history: History) -> str:
    return f"{history.places[0].kind}s" if history.places else "cells" if history.grid else "gauges"


def _age(history: History, t: Wording) -> str:
    return t.say(age_in_words(history.step, min(history.input_end, history.start) - 1, history.local_now()))


def _alerts(region: Region, t: Wording) -> Iterator[Html]:
    """By kind and level, the gravest first."""
    result, named = region.monitor, defaultdict(list)
    if result.start != region.about.start:
        yield tag("p", t("map.old_alerts"))
        return
    for site, alert in result.alerts:
        named[alert.level, alert.kind].append(site)
    for (level, kind), sites in sorted(named.items(), key=lambda item: -LEVELS.index(item[0][0])):
        yield tag("p.notice", t(f"map.alert_{kind}", level=level, count=len(sites), sites=t.listing(sites, MOST_ROWS)))
    if not named:
        yield tag("p", t("map.no_alerts"))
    if result.unchecked:
        yield tag("p.note", t("map.unchecked", count=result.unchecked))


def _trust(region: Region, t: Wording) -> str:
    """Of the total that the map of terciles shows."""
    skills = [each.season.skill for each in region.outlooks.values()]
    verdicts = Counter(each.verdict for each in skills if each and each.verdict in ("better", "no better", "worse"))
    when = region.in_words(region.windows[1], t)
    if not verdicts:
        return t("map.trust_unmeasured", when=when)
    return t("map.trust", when=when, better=verdicts["better"], count=len(skills))


def _table(region: Region, drawn: Mapping[str, Layer], t: Wording) -> Html:
    history = region.history
    if len(history.selected) > MOST_ROWS:
        return tag("p", t("map.long_table", count=len(history.selected)))
    own = history.own_columns[:1]
    soon, season = (region.in_words(each, t) for each in region.windows)
    titles = {"outlook": t("map.outlook_column", when=soon), "terciles": t("map.terciles_column", when=season)}
    if "planting" in drawn and region.crop:
        titles["planting"] = t("watch.of", span=t.name("crop", region.crop), figure=t("map.planting").lower())
    header = [t("column.site"), *own, *(titles.get(name, layer.title) for name, layer in drawn.items())]

    def rows() -> Iterator[list[Content]]:
        for name in history.selected:
            columns = history.observations.site(name).columns or {}
            cells = (layer.values[name][1] if name in layer.values else "–" for layer in drawn.values())
            yield [name, *(columns.get(each, "") for each in own), *cells]

    in_order = sorted(rows(), key=lambda row: str(row[1])) if own else rows()
    return table(header, in_order, t("map.table"), numbers_from=1 + len(own))
