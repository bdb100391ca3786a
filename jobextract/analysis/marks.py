"""Builds Vega-Lite specifications for a statistic's rows. They lay out and format, and compute nothing."""

from itertools import cycle
from typing import Any

from jobextract.analysis.names import NAMES
from jobextract.analysis.statistics import NOT_STATED
from jobextract.analysis.theme import ACCENT, GREY, INK, MUTED, PALE, PAPER, SERIES, SOFT, STEPS, TRACK, WARM

Spec = dict[str, Any]

_KEY = "Fine lines, and bands around a trend, are 95% intervals. A pale mark has few jobs or few employers."

_ROW = 39  # a label above its bar, which reads as well on a phone as on a desk
_MONTH_MS = 2_629_746_000  # on average
_JOBS = {"field": "jobs", "title": "Jobs", "format": ","}
_BASE = {"field": "base", "title": "Out of", "format": ","}
_LABEL = {"field": "label", "title": "Name"}
_GROUP = {"field": "group_label", "title": "Among"}
_DOUBT = [{"field": "ci_text", "title": "95% interval"}, {"field": "employers", "title": "Employers", "format": ","}]
_SHARE = [{"field": "text", "title": "Share"}, *_DOUBT, _JOBS, _BASE]
_TRACK = {
    "mark": {"type": "bar", "size": 9, "yOffset": 8, "cornerRadius": 4, "color": TRACK},
    "encoding": {"x": {"value": 0}, "x2": {"value": "width"}},
}
_PALE_IF_THIN = {"expr": "datum.thin ? 0.4 : 1"}
_SAYS_THIN = "(datum.thin ? '  ·  thin' : '')"
_WITH_JOBS = f"datum.text + '  ·  ' + format(datum.jobs, ',') + ' jobs' + {_SAYS_THIN}"
# `width` shrinks while Vega fits a chart, and a legend that gained a row by it would be cut off.
_FULL_WIDTH = [{"name": "full_width", "value": 680}]


def _percent(value: str) -> str:
    return f"format({value}, {value} < 0.095 ? '.1%' : '.0%')"


def _signed(value: str) -> str:
    return f"(abs({value}) < 0.005 ? '0%' : format({value}, '+.0%'))"


def _money(value: str) -> str:
    return f"replace(format({value}, '.3~s'), 'G', 'B')"


def _order(column: str | None) -> list[str] | None:
    return list(NAMES[column]) if column in NAMES and column != "employment_types" else None


def _labels(column: str) -> list[str] | None:
    return list(NAMES[column].values()) if column in NAMES else None


def _colours(column: str, entry_width: int) -> Spec:
    """Give each named value the same colour in every chart, and grey to "Not stated"."""
    scale: Spec = {"range": SERIES}
    if names := NAMES.get(column):
        colours = cycle(STEPS if len(names.keys() - {NOT_STATED}) > len(SERIES) else SERIES)
        scale = {"domain": _labels(column), "range": [GREY if key == NOT_STATED else next(colours) for key in names]}
    legend = {"columns": {"expr": f"max(1, floor((full_width - 40) / {entry_width}))"}, "symbolOpacity": 1}
    return {"field": "label", "sort": None, "scale": scale, "legend": legend}


def _ends(field: str) -> list[Spec]:
    """Give every row the `low` and `high` of its interval, which has no length where the row has none."""
    return [
        {"calculate": f"isValid(datum.ci_{end}) ? datum.ci_{end} : datum.{field}", "as": end} for end in ("low", "high")
    ]


def _interval(field: str, axis: Spec | None = None) -> Spec:
    return {
        "transform": _ends(field),
        "mark": {"type": "rule", "yOffset": 8, "color": INK, "strokeWidth": 1.5, "aria": False},
        "encoding": {"x": {"field": "low", "type": "quantitative", "axis": axis}, "x2": {"field": "high"}},
    }


def _ranked(sort: Any, value: str, layers: list[Spec], tooltip: list[Spec], first: list[Spec] | None = None) -> Spec:
    room = {"expr": "width - 8 - length(datum.figure) * 6.4"}
    name = {"type": "text", "align": "left", "dy": -9, "color": INK, "limit": room}
    figure = {"type": "text", "align": "right", "dy": -9, "color": MUTED}
    return {
        "height": {"step": _ROW},
        "usermeta": {"key": _KEY},
        "transform": [*(first or []), {"calculate": value, "as": "figure"}],
        "encoding": {"y": {"field": "key", "type": "nominal", "sort": sort, "axis": None}, "tooltip": tooltip},
        "layer": [
            _TRACK,
            *layers,
            {"mark": name, "encoding": {"x": {"value": 0}, "text": {"field": "label"}}},
            {"mark": figure, "encoding": {"x": {"value": "width"}, "text": {"field": "figure"}}},
        ],
    }


def _bar(field: str, colour: Any, to: str | None = None, axis: Spec | None = None) -> Spec:
    x = {"field": field, "type": "quantitative", "axis": axis, "stack": None, "scale": {"nice": False}}
    return {
        "mark": {"type": "bar", "size": 9, "yOffset": 8, "cornerRadius": 4, "color": colour, "opacity": _PALE_IF_THIN},
        "encoding": {"x": x} | ({"x2": {"field": to}} if to else {}),
    }


def bars(column: str | None = None) -> Spec:
    """Draw bars, commonest first. A column with its own order keeps that order, and is scaled to all jobs."""
    value = f"datum.text + '  ·  ' + format(datum.jobs, ',') + {_SAYS_THIN}"
    bar = _bar("share", {"expr": f"datum.key === '{NOT_STATED}' ? '{GREY}' : '{ACCENT}'"})
    if column in NAMES:
        bar["encoding"]["x"]["scale"]["domain"] = [0, 1]
    return _ranked(_order(column), value, [bar, _interval("share")], [_LABEL, *_SHARE])


def split_bars(part_is_required: bool) -> Spec:
    """Draw bars that are dark where a skill is required and light where it is optional."""
    required = "datum.part" if part_is_required else "datum.jobs - datum.part"
    first = [
        {"calculate": required, "as": "required"},
        {"calculate": "datum.required / datum.base", "as": "required_share"},
        {"calculate": "datum.jobs - datum.required", "as": "optional"},
        {"calculate": "datum.optional / datum.base", "as": "extra"},
    ]
    optional = f"(datum.optional ? ' + ' + {_percent('datum.extra')} : '')"
    value = f"{_percent('datum.required_share')} + {optional} + {_SAYS_THIN}"
    parts = [{"field": name, "title": name.title(), "format": ","} for name in ("required", "optional")]
    layers = [_bar("share", SOFT), _bar("required_share", ACCENT), _interval("share")]
    return _ranked(None, value, layers, [_LABEL, *_SHARE, *parts], first)


def roadmap() -> Spec:
    """Draw skills in three tiers, by how often each is named relative to the commonest."""
    tier = "datum.share >= datum.most * 0.6 ? 0 : datum.share >= datum.most * 0.3 ? 1 : 2"
    first: list[Spec] = [
        {"joinaggregate": [{"op": "max", "field": "share", "as": "most"}]},
        {"calculate": tier, "as": "tier"},
    ]
    value = f"['Start here', 'Next', 'Later'][datum.tier] + '  ·  ' + datum.text + {_SAYS_THIN}"
    return _ranked(None, value, [_bar("share", ACCENT), _interval("share")], [_LABEL, *_SHARE], first)


def _largest_first(field: str) -> Spec:
    return {"field": field, "op": "max", "order": "descending"}


def ranges(column: str | None = None) -> Spec:
    """Draw the 10th to 90th percentile, with the middle half darker, and the median as a dot on its interval."""
    axis = {"labelExpr": _money("datum.value"), "tickCount": 5, "grid": False}
    dot = {"type": "circle", "size": 70, "yOffset": 8, "color": PAPER, "stroke": INK, "strokeWidth": 1.5}
    median = {"mark": dot, "encoding": {"x": {"field": "p50", "type": "quantitative"}}}
    spans = {"Middle half": ("p25", "p75"), "10th to 90th percentile": ("p10", "p90")}
    first = [
        {
            "calculate": " + ' to ' + ".join(_money(f"round(datum.{end} / datum.step) * datum.step") for end in ends),
            "as": name,
        }
        for name, ends in spans.items()
    ]
    tooltip = [_LABEL, {"field": "text", "title": "Median"}, *_DOUBT, _JOBS, *({"field": name} for name in spans)]
    layers = [_bar("p10", SOFT, "p90", axis), _bar("p25", ACCENT, "p75", axis), _interval("p50", axis), median]
    return _ranked(_order(column) or _largest_first("p50"), _WITH_JOBS, layers, tooltip, first)


def premiums() -> Spec:
    """Draw bars from zero, in grey where the interval does not rule zero out."""
    tooltip = [_LABEL, {"field": "text", "title": "Premium"}, *_DOUBT, _JOBS]
    axis = {"labelExpr": _signed("datum.value"), "tickCount": 4, "tickMinStep": 0.01}
    bar = _bar("premium", {"expr": f"!datum.clear ? '{GREY}' : datum.premium < 0 ? '{WARM}' : '{ACCENT}'"}, axis=axis)
    return _ranked(_largest_first("premium"), _WITH_JOBS, [bar, _interval("premium", axis)], tooltip)


def heatmap(by: str, within: str) -> Spec:
    """Draw a heatmap with a row for each group and a column for each key."""
    shade = {"field": "share", "type": "quantitative", "legend": None}
    ink = {"expr": f"datum.share > datum.most * 0.68 && !datum.thin ? '{PAPER}' : datum.jobs ? '{INK}' : '{MUTED}'"}
    columns = {"orient": "top", "labelAngle": -45, "labelLimit": 125, "labelColor": INK, "labelOverlap": False}
    return {
        "height": {"step": 32},
        "padding": {"right": 24, "left": 1, "top": 1, "bottom": 1},
        "usermeta": {"wide": True},
        "params": [{"name": "label_room", "value": 190}, {"name": "most_columns", "value": 100}],  # less on a phone
        "transform": [
            {"filter": "datum.key !== datum.group && datum.rank <= most_columns"},
            {"joinaggregate": [{"op": "max", "field": "share", "as": "most"}]},
            {
                "calculate": "datum.jobs ? (datum.share < 0.005 ? '<1' : format(datum.share * 100, '.0f')) : '·'",
                "as": "figure",
            },
        ],
        "encoding": {
            "x": {"field": "label", "sort": _labels(by) or {"field": "rank", "op": "min"}, "axis": columns},
            "y": {
                "field": "group_label",
                "sort": _labels(within),
                "axis": {"labelLimit": {"expr": "label_room"}, "labelColor": INK},
            },
            "tooltip": [_LABEL, _GROUP, *_SHARE],
        },
        "layer": [
            {
                "mark": {
                    "type": "rect",
                    "cornerRadius": 5,
                    "stroke": PAPER,
                    "strokeWidth": 3,
                    "opacity": _PALE_IF_THIN,
                },
                "encoding": {"color": shade | {"scale": {"range": [PALE, ACCENT], "zero": True, "interpolate": "rgb"}}},
            },
            {"mark": {"type": "text", "fontSize": 12, "color": ink}, "encoding": {"text": {"field": "figure"}}},
        ],
    }


def stacked(column: str) -> Spec:
    """Draw a bar for each group, split by the values of an ordered column."""
    share = {"field": "share", "type": "quantitative", "axis": {"format": ".0%", "tickCount": 4, "grid": False}}
    once = [{"aggregate": [{"op": "max", "field": "base", "as": "base"}], "groupby": ["group_label"]}]
    text = {"type": "text", "dy": -9}
    return {
        "height": {"step": _ROW},
        "params": _FULL_WIDTH,
        "encoding": {
            "y": {"field": "group_label", "sort": {"field": "base", "op": "max", "order": "descending"}, "axis": None}
        },
        "layer": [
            {
                "transform": [{"calculate": f"indexof({list(NAMES[column])}, datum.key)", "as": "position"}],
                "mark": {
                    "type": "bar",
                    "size": 11,
                    "yOffset": 8,
                    "stroke": PAPER,
                    "strokeWidth": 1,
                    "opacity": _PALE_IF_THIN,
                },
                "encoding": {
                    "x": share | {"scale": {"nice": False}},
                    "color": _colours(column, 90),
                    "order": {"field": "position", "type": "quantitative"},
                    "tooltip": [_LABEL, _GROUP, *_SHARE],
                },
            },
            {
                "transform": once,
                "mark": text | {"align": "left", "color": INK, "limit": {"expr": "width - 80"}},
                "encoding": {"x": {"value": 0}, "text": {"field": "group_label"}},
            },
            {
                "transform": [*once, {"calculate": "format(datum.base, ',') + ' jobs'", "as": "figure"}],
                "mark": text | {"align": "right", "color": MUTED},
                "encoding": {"x": {"value": "width"}, "text": {"field": "figure"}},
            },
        ],
    }


def histogram() -> Spec:
    band = f"{_money('datum.low')} + (datum.open ? ' or more' : ' to ' + {_money('datum.high')})"
    axis = {"labelExpr": _money("datum.value"), "grid": False, "tickCount": 7}
    return {
        "height": 240,
        "transform": [{"calculate": band, "as": "band"}],
        "mark": {"type": "bar", "color": ACCENT, "cornerRadiusTopLeft": 3, "cornerRadiusTopRight": 3, "binSpacing": 2},
        "encoding": {
            "x": {"field": "low", "type": "quantitative", "bin": "binned", "axis": axis},
            "x2": {"field": "high"},
            "y": {"field": "jobs", "type": "quantitative", "stack": None, "axis": {"tickCount": 4, "tickMinStep": 1}},
            "tooltip": [
                {"field": "band", "title": "Pay"},
                _JOBS,
                {"field": "share", "title": "Share", "format": ".1%"},
            ],
        },
    }


def _time(axis: Spec) -> Spec:
    apart = {"labelOverlap": "parity", "labelSeparation": 12, "grid": False}
    return {"field": "begins", "type": "temporal", "scale": {"type": "utc"}, "axis": apart | axis}


def months() -> Spec:
    """Draw the number of jobs in each month. A month's name stands under the middle of its bar."""
    count = f"round(span(domain('x')) / {_MONTH_MS})"
    least = f"ceil({count} * 80 / width)"
    step = f"{least} > 6 ? 12 * ceil({least} / 12) : max(1, {least})"
    axis = {
        "values": {"expr": f"utcSequence('month', domain('x')[0], domain('x')[1], {step})"},
        "format": "%b %Y",
        "labelOffset": {"expr": f"width / {count} / 2"},
        "labelFlush": False,
    }
    gap = {"stroke": PAPER, "strokeWidth": {"expr": f"{count} > 24 ? 0 : 2"}}
    return {
        "height": 240,
        "transform": [
            {"calculate": "toDate(datum.key + '-01')", "as": "begins"},
            {"calculate": "utcOffset('month', datum.begins, 1)", "as": "ends"},
        ],
        "mark": {"type": "rect", "color": ACCENT} | gap,
        "encoding": {
            "x": _time(axis),
            "x2": {"field": "ends"},
            "y": {"field": "jobs", "type": "quantitative", "axis": {"tickCount": 4, "tickMinStep": 1}},
            "y2": {"datum": 0},
            "tooltip": [{"field": "label", "title": "Month"}, _JOBS],
        },
    }


def lines(column: str) -> Spec:
    """Draw a line for each key in a band of its intervals. The axis names months, quarters or years, as the rows do."""
    period = "pluck(data('rows'), 'group')[0]"  # "2026", "2026-Q1" or "2026-03"
    is_year, is_quarter = f"length({period}) === 4", f"indexof({period}, 'Q') > 0"
    step = f"{is_year} ? 12 : {is_quarter} ? 3 : 1"
    axis = {
        "values": {"expr": f"utcSequence('month', domain('x')[0], time(domain('x')[1]) + 1, {step})"},
        "labelExpr": f"utcFormat(datum.value, {is_year} ? '%Y' : {is_quarter} ? 'Q%q %Y' : '%b %Y')",
    }
    share = {"type": "quantitative", "axis": {"format": ".0%", "tickCount": 4}}
    point = {"type": "circle", "size": 60, "opacity": _PALE_IF_THIN}
    tooltip = [_LABEL, {"field": "group_label", "title": "Period"}, *_SHARE]
    return {
        "height": 280,
        "params": _FULL_WIDTH,
        "usermeta": {"wide": True, "key": _KEY},
        "transform": [{"calculate": "toDate(datum.start)", "as": "begins"}, *_ends("share")],
        "encoding": {"x": _time(axis), "color": _colours(column, 95 if column in NAMES else 220)},
        "layer": [
            {
                "mark": {"type": "area", "opacity": 0.1, "aria": False},
                "encoding": {"y": share | {"field": "low"}, "y2": {"field": "high"}},
            },
            {"mark": {"type": "line", "strokeWidth": 2}, "encoding": {"y": share | {"field": "share"}}},
            {"mark": point, "encoding": {"y": share | {"field": "share"}, "tooltip": tooltip}},
        ],
    }
