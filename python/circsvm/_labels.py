"""Between a user's labels and the numbers that the library has for them."""

import os
from collections.abc import Sequence
from ctypes import c_char_p
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from circsvm._context import Context, Handle
from circsvm._header import Option, lib
from circsvm._native import Array, Model, as_doubles, ring_labels

RingLike: TypeAlias = str | Sequence[Any] | Array | None


@dataclass(frozen=True)
class Numbers:
    """Labels that stand for themselves."""

    dtype: np.dtype[Any] = field(default_factory=lambda: np.dtype(np.float64))
    ring: str | None = None  # As --ring takes it.

    @property
    def lists_ring(self) -> bool:
        return self.ring is not None

    def encode(self, labels: Array) -> Array:
        return as_doubles(labels)

    def decode(self, numbers: Array) -> Array:
        return numbers.astype(self.dtype)

    def holding(self, numbers: Array) -> "Numbers":
        """Labels keep their type if they can, but a sector's centre may not be whole."""
        with np.errstate(invalid="ignore"):
            return (
                self if np.array_equal(self.decode(numbers), numbers) else Numbers(ring=self.ring)
            )

    def name(self, context: Context, data: Handle) -> None:
        pass

    def set_ring(self, context: Context, options: Handle) -> None:
        if self.ring is not None:
            context.call(lib.csvm_options_set_ring, options, self.ring.encode())


@dataclass(frozen=True)
class Words:
    """Labels of any other kind. Each has the number of its place in the list, or that angle."""

    words: Array
    numbers: Array
    period: float = 0
    lists_ring = True

    @classmethod
    def in_order(cls, words: Array, period: float = 0) -> "Words":
        places = np.arange(len(words), dtype=np.float64)
        return cls(words, places * period / len(words) if period else places, period)

    def encode(self, labels: Array) -> Array:
        number_of = dict(zip(self.words.tolist(), self.numbers, strict=True))
        try:
            return as_doubles([number_of[label] for label in labels.tolist()])
        except KeyError as error:
            raise ValueError(f"the label {error} is not one of {self.words.tolist()}") from None

    def decode(self, numbers: Array) -> Array:
        return self.words[np.searchsorted(self.numbers, numbers)]

    def holding(self, numbers: Array) -> "Words":
        return self

    def name(self, context: Context, data: Handle) -> None:
        texts = (c_char_p * len(self.words))(*(os.fsencode(str(word)) for word in self.words))
        context.call(lib.csvm_data_name_labels, data, texts, len(texts), self.period)

    def set_ring(self, context: Context, options: Handle) -> None:
        if self.period:
            context.call(lib.csvm_options_set, options, Option.PERIOD, self.period)
            context.call(lib.csvm_options_set, options, Option.SECTORS, len(self.words))
        else:
            context.call(lib.csvm_options_set_ring, options, f"0..{len(self.words) - 1}".encode())


Codec: TypeAlias = Numbers | Words


def are_numbers(labels: Array) -> bool:
    return labels.dtype.kind in "iuf"


def has_words(labels: Array) -> bool:
    return len(labels) > 0 and isinstance(labels[0], str)


def class_codec(labels: Array) -> Codec:
    """Whole numbers stay as they are, so that the model is the one that svm-train makes."""
    if are_numbers(labels) and np.abs(as_doubles(labels)).max() <= np.iinfo(np.intc).max:
        return Numbers(labels.dtype)
    return Words.in_order(np.unique(labels))


def preset_codec(name: str, labels: Array) -> Words | None:
    """In the spelling, short or long, that the labels have."""
    if not (found := lib.csvm_preset_named(name.encode())):
        return None
    preset = found.contents
    spellings = [
        np.array([word.decode() for word in words[: preset.count]])
        for words in (preset.words, preset.long_words)
        if words
    ]
    present = set(labels.tolist())
    best = max(spellings, key=lambda words: len(present & set(words)))
    return Words.in_order(best, preset.period)


def ring_codec(ring: RingLike, labels: Array) -> Codec:
    if ring is None:
        if has_words(labels):
            raise ValueError("words have no order of their own: list them in ring=")
        return Numbers(labels.dtype)
    if isinstance(ring, str):
        if preset := preset_codec(ring, labels):
            return preset
        if are_numbers(labels):
            return Numbers(labels.dtype, ring)
        ring = [word.strip() for word in ring.split(",")]
    if isinstance(ring, set | frozenset):
        raise ValueError("a set has no order: give ring= as a list")
    order = np.array(list(ring))
    if len(set(order.tolist())) < len(order):
        raise ValueError(f"a label comes twice in the ring {order.tolist()}")
    if are_numbers(order) and has_words(labels):
        raise ValueError(f"the label {labels[0]!r} is a word, but the ring is {order.tolist()}")
    if are_numbers(order):
        return Numbers(labels.dtype, ",".join(map(repr, order.tolist())))
    return Words.in_order(order)


def codec_of_model(model: Model) -> Codec:
    numbers = ring_labels(model.ring) if model.ring else np.sort(model.labels)
    words = [lib.csvm_model_word(model.handle, number) for number in numbers]
    if not words or None in words:
        return Numbers(np.dtype(np.int64)).holding(numbers)
    return Words(np.array([os.fsdecode(word) for word in words]), numbers)
