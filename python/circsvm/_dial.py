"""A ring as the pictures draw it: which way it runs, its colours, and the text around it."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from circsvm._labels import RingLike, Words
from circsvm._native import Array
from circsvm._parameters import one_of
from circsvm._ring import Ring

TURN = 2 * np.pi
MOST_NAMES = 16
CONVENTIONS = {"compass": ("N", -1), "math": ("E", 1)}  # Where 0 is, and the sense of rotation.


def is_radians(period: float | None) -> bool:
    return period is not None and any(math.isclose(period, p, abs_tol=0.01) for p in (TURN, np.pi))


def angle_text(angle: float, period: float | None, signed: bool = False) -> str:
    sign = "\N{MINUS SIGN}" if angle < 0 else "+" if signed and angle > 0 else ""
    share = Fraction(abs(angle) / np.pi).limit_denominator(MOST_NAMES * 2)
    if is_radians(period) and share and math.isclose(share * np.pi, abs(angle), abs_tol=0.005):
        above, below = share.as_integer_ratio()
        return f"{sign}{above if above > 1 else ''}π{f'/{below}' if below > 1 else ''}"
    return f"{sign}{abs(angle):.4g}{'°' if period in (180, 360) else ''}"


def ring_colours(count: int) -> Array:
    """Once round the hues, all dark enough to show on white."""
    phases = np.arange(count)[:, None] / count - np.arange(3) / 3
    return np.asarray(np.cos(np.pi * phases) ** 2 * [0.8, 0.62, 0.85] + 0.08)


class Dial:
    """A position on it is an angle, or with no period a place; `whole` is once round."""

    def __init__(self, ring: Ring) -> None:
        self.ring, self.size, self.period = ring, len(ring.numbers), ring.period
        self.whole = self.period or self.size
        self.first = float(ring.numbers[0]) if self.period else 0  # The first class's position.

    def in_classes(self, positions: Array) -> Array:
        return (positions - self.first) * self.size / self.whole

    @classmethod
    def given(
        cls, labels: Any, ring: RingLike, period: float | None, sectors: int | None = None
    ) -> "Dial":
        labels = np.ravel([] if labels is None else labels)
        return cls(Ring.given(labels, ring, period, sectors, fits_labels=True))

    def places(self, labels: Any) -> Array:
        return self.ring.places(self.ring.codec.encode(np.ravel(labels)))

    def positions(self, labels: Any) -> Array:
        """NaN where a label is missing."""
        numbers = self.ring.codec.encode(np.ravel(labels))
        if self.period:
            return numbers
        known, positions = ~np.isnan(numbers), np.full(len(numbers), np.nan)
        positions[known] = self.ring.places(numbers[known])
        return positions

    def margin_of(self, *ends: Array) -> float:
        """An arc that ends in classes reaches to their far edges."""
        places = self.in_classes(np.concatenate(ends))
        return self.whole / self.size / 2 if np.allclose(places, np.rint(places)) else 0

    def named_places(self) -> Array:
        """All of them, or few enough to read."""
        least = math.ceil(self.size / MOST_NAMES)
        even = (step for step in range(least, 2 * least + 1) if self.size % step == 0)
        return np.arange(0, self.size, next(even, least))

    def names(self, places: Array) -> list[str]:
        labels = self.ring.codec.decode(self.ring.numbers[places])
        if isinstance(self.ring.codec, Words):
            return list(map(str, labels))
        return [angle_text(each, self.period) if self.period else f"{each:.10g}" for each in labels]

    def even_marks(self) -> Array:
        """Positions for an axis's ticks."""
        if not self.period:
            return self.named_places()
        count = self.size if self.size <= 12 else 12 if self.period == 12 else 8
        return np.arange(count) * self.period / count

    def texts(self, positions: Array) -> list[str]:
        places = self.in_classes(positions)
        if np.allclose(places, np.rint(places)):
            return self.names(np.rint(places).astype(int) % self.size)
        lowest = -self.whole / 2 if self.ring.numbers.min() < 0 else 0
        return [angle_text((at - lowest) % self.whole + lowest, self.period) for at in positions]

    def orient(self, ax: Any, convention: str | None) -> None:
        usual = "compass" if self.period and not is_radians(self.period) else "math"
        zero, sense = one_of(CONVENTIONS, "convention", convention or usual)
        ax.set_theta_zero_location(zero)
        ax.set_theta_direction(sense)

    def label_rim(self, ax: Any, directions: Array, texts: Sequence[str]) -> None:
        """Each text is anchored by its side nearest the rim, so that none overlaps it."""
        ax.set_xticks(directions, texts, parse_math=False)
        ax.tick_params(axis="x", pad=-3)
        ax.spines["polar"].set_color("0.6")
        on_screen = ax.get_theta_offset() + ax.get_theta_direction() * directions
        for label, angle in zip(ax.get_xticklabels(), on_screen, strict=True):
            across, up = (int(np.sign(round(2 * part(angle)))) for part in (np.cos, np.sin))
            label.set(ha=("center", "left", "right")[across], va=("center", "bottom", "top")[up])
