"""The speedups of a run, as an SVG chart with a panel for each suite that asks for one."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from report import Row, Suite

PANEL, NAMES, PLOT, LINE, TOP = 470, 90, 360, 22, 64
LEAST, MOST = 0.5, 400
TICKS = (1, 2, 5, 10, 25, 100, 250)
COLOURS = ("#2171b5", "#e6810a", "#31a354")


def position(speedup: float) -> float:
    return NAMES + PLOT * math.log(min(max(speedup, LEAST), MOST) / LEAST) / math.log(MOST / LEAST)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f"<text x='{x:.0f}' y='{y:.0f}' {style}>{escape(words)}</text>"


def panel(suite: Suite, rows: Sequence[Row]) -> Iterator[str]:
    bottom = TOP + LINE * len(rows)
    colours = dict(zip(suite.charted, COLOURS, strict=False))
    yield text(NAMES, 20, f"{suite.title}: times as fast", "font-weight='bold'")
    for at, (name, colour) in enumerate(colours.items()):
        yield text(NAMES + at * PLOT / len(colours), 42, f"● {name}", f"fill='{colour}'")
    for tick in TICKS:
        shade = "#333" if tick == 1 else "#ddd"
        yield f"<path d='M{position(tick):.0f} {TOP - 12}V{bottom - 8}' stroke='{shade}'/>"
        yield text(position(tick), bottom + 8, f"{tick}x", "text-anchor='middle'")
    for at, row in enumerate(rows):
        y = TOP + LINE * at
        yield text(NAMES - 6, y + 4, row.cells[0], "text-anchor='end'")
        for name, colour in colours.items():
            x = position(row.figures[name])
            yield f"<circle cx='{x:.1f}' cy='{y}' r='5' fill='{colour}'/>"


def chart(shown: Sequence[tuple[Suite, Sequence[Row]]]) -> str:
    width, height = PANEL * len(shown), TOP + LINE * max(len(rows) for _, rows in shown) + 20
    panels = (
        f"<g transform='translate({PANEL * at})'>\n" + "\n".join(panel(*table)) + "</g>\n"
        for at, table in enumerate(shown)
    )
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'"
        " font-family='sans-serif' font-size='13'>\n"
        "<rect width='100%' height='100%' fill='#fff'/>\n"
        f"{''.join(panels)}</svg>\n"
    )
