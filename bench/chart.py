"""Draws speed-ups as SVG: a row for each pattern, a bar for each interface, and a dot for each topology."""

import math
import statistics

COLOURS = ["#0072b2", "#e69f00", "#009e73"]
WIDTH, LEFT, RIGHT, TOP = 760, 110, 24, 58
BAR, GAP = 11, 12
TICKS = [1, 3, 10, 30, 100, 300, 1000, 3000]


def x_of(ratio: float) -> float:
    return LEFT + (WIDTH - LEFT - RIGHT) * math.log(min(max(ratio, 1), TICKS[-1])) / math.log(TICKS[-1])


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{words}</text>'


def bar(y: float, ratios: list[float], colour: str) -> list[str]:
    mean = statistics.geometric_mean(ratios)
    middle = y + BAR / 2
    return [
        f'<rect x="{LEFT}" y="{y}" width="{x_of(mean) - LEFT:.1f}" height="{BAR - 1}" fill="{colour}"/>',
        *(f'<circle cx="{x_of(ratio):.1f}" cy="{middle - 0.5}" r="2" fill="#222"/>' for ratio in ratios),
        text(LEFT + 4, middle + 3, f"{mean:.0f}×", style='fill="#fff" font-size="9.5" font-weight="bold"'),
    ]


def draw(cases: list[tuple[str, dict[str, float]]]) -> str:
    """Each case is a pattern and its speed-up by interface. A bar is the geometric mean of a pattern's cases."""
    patterns = list(dict.fromkeys(pattern for pattern, _ in cases))
    interfaces = list(cases[0][1])
    row_height = BAR * len(interfaces) + GAP
    bottom = TOP + row_height * len(patterns)
    parts = [f'<rect width="{WIDTH}" height="{bottom + 26}" fill="#fff"/>',
             text(LEFT, 20, "Times faster than tuned SimGrid 3.32", style='font-size="15" font-weight="bold"')]
    for index, (interface, colour) in enumerate(zip(interfaces, COLOURS)):
        parts += [f'<rect x="{LEFT + 105 * index}" y="32" width="10" height="10" fill="{colour}"/>',
                  text(LEFT + 105 * index + 15, 41, interface)]
    parts.append(text(WIDTH - RIGHT, 41, "bar: geometric mean; dots: the five topologies", "end"))
    for tick in TICKS:
        parts += [f'<path d="M{x_of(tick):.1f} {TOP - 6}V{bottom}" stroke="#ddd"/>',
                  text(x_of(tick), bottom + 16, f"{tick:,}×", "middle")]
    for row, pattern in enumerate(patterns):
        top = TOP + row * row_height
        parts.append(text(LEFT - 8, top + (row_height - GAP) / 2 + 4, pattern, "end"))
        for index, (interface, colour) in enumerate(zip(interfaces, COLOURS)):
            parts += bar(top + index * BAR, [ratios[interface] for name, ratios in cases if name == pattern], colour)
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
            'font-family="sans-serif" font-size="12" fill="#222">\n' + "\n".join(parts) + "\n</svg>\n")
