"""The results' tables."""

from collections.abc import Iterable, Sequence


def table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def least_in_bold(values: Sequence[float], texts: Sequence[str]) -> list[str]:
    least = round(min(values), 3)
    pairs = zip(values, texts, strict=True)
    return [f"**{text}**" if round(value, 3) == least else text for value, text in pairs]
