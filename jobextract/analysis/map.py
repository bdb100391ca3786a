"""Specifies the map: a circle for each city over the data set `outlines`, fitted to the cities."""

from jobextract.analysis.marks import Spec
from jobextract.analysis.theme import ACCENT, INK, LAND, MUTED, PAPER, WATER

# The outlines come in Mercator's projection, which draws them many times faster; the cities are put into it here.
_LOCATED = [
    {"calculate": "toNumber(split(datum.key, '|')[0])", "as": "x"},
    {"calculate": "log(tan((90 + toNumber(split(datum.key, '|')[1])) * PI / 360)) * 180 / PI", "as": "y"},
]
_POSITION = {"longitude": {"field": "x"}, "latitude": {"field": "y"}}
_CORNERS = "[[xs[0] - 1, ys[0] - 1], [xs[1] + 1, ys[1] + 1]]"
_DEGREES_A_PIXEL = (
    "max((datum.max_x - datum.min_x + 2) / (width - 64), (datum.max_y - datum.min_y + 2) / (height - 64))"
)
_FROM_MIDDLE = f"(datum.x - (datum.min_x + datum.max_x) / 2) / {_DEGREES_A_PIXEL}"
_ROOM = "max(0, width / 2 - length(datum.label) * 3.6 - 4)"  # how far from the middle a whole name still fits


def places() -> Spec:
    return {
        "height": 480,
        "usermeta": {"wide": True, "outlines": True},
        "view": {"fill": WATER},
        "projection": {
            "type": "identity",
            "reflectY": True,
            "fit": {"expr": f"{{type: 'Feature', geometry: {{type: 'MultiPoint', coordinates: {_CORNERS}}}}}"},
            "extent": {"expr": "[[32, 32], [width - 32, height - 32]]"},
        },
        "layer": [
            _outlines(),
            _circles(),
            _names({"stroke": LAND, "strokeWidth": 3, "strokeJoin": "round"}),
            _names({}),
        ],
    }


def _outlines() -> Spec:
    fill = {"expr": f"datum.id === 'land' ? '{LAND}' : datum.id === 'lakes' ? '{WATER}' : null"}
    mark = {"type": "geoshape", "clip": True, "fill": fill, "stroke": MUTED, "strokeWidth": 0.3, "aria": False}
    return {"data": {"name": "outlines"}, "mark": mark}


def _circles() -> Spec:
    area = {"field": "jobs", "type": "quantitative", "legend": None, "scale": {"range": [14, {"expr": "width"}]}}
    tooltip = [{"field": "label", "title": "Name"}, {"field": "jobs", "title": "Jobs", "format": ","}]
    return {
        "transform": [*_LOCATED, {"extent": "x", "param": "xs"}, {"extent": "y", "param": "ys"}],
        "mark": {"type": "circle", "color": ACCENT, "opacity": 0.65, "stroke": PAPER, "strokeWidth": 0.8},
        "encoding": _POSITION | {"size": area, "tooltip": tooltip},
    }


def _names(halo: Spec) -> Spec:
    """Label the largest city of each grid cell. Four grids, shifted by half a cell, keep labels from touching."""
    largest_first = [{"field": "jobs", "order": "descending"}]
    bounds = [{"op": end, "field": axis, "as": f"{end}_{axis}"} for end in ("min", "max") for axis in "xy"]
    steps: list[Spec] = [*_LOCATED, {"joinaggregate": bounds}]
    for grid, (right, down) in enumerate([(0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5)]):
        column, row = f"datum.x / {_DEGREES_A_PIXEL} / 130 + {right}", f"datum.y / {_DEGREES_A_PIXEL} / 34 + {down}"
        steps += [
            {"calculate": f"floor({column}) + ' ' + floor({row})", "as": f"patch{grid}"},
            {"window": [{"op": "row_number", "as": f"nth{grid}"}], "groupby": [f"patch{grid}"], "sort": largest_first},
            {"filter": f"datum.nth{grid} === 1"},
        ]
    steps += [{"window": [{"op": "row_number", "as": "nth"}], "sort": largest_first}, {"filter": "datum.nth <= 14"}]
    mark = {"type": "text", "dy": -15, "clip": True, "fontSize": 12, "fontWeight": 500, "color": INK, "aria": False}
    inwards = {"dx": {"expr": f"clamp({_FROM_MIDDLE}, -{_ROOM}, {_ROOM}) - {_FROM_MIDDLE}"}}
    return {"transform": steps, "mark": mark | inwards | halo, "encoding": _POSITION | {"text": {"field": "label"}}}
