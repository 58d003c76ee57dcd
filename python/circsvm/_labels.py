"""Between a user's labels and the numbers that the library has for them."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from ctypes import c_char_p
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from circsvm._context import Context, Handle
from circsvm._frames import Entry, c_text, encode
from circsvm._header import Option, Setting, lib
from circsvm._native import Array, Model, as_doubles, labels_of, make_options, ring_labels
from circsvm._parameters import options_for

RingLike: TypeAlias = str | Sequence[Any] | Array | None


def is_gap(label: Any) -> bool:
    return label is None or (isinstance(label, float) and np.isnan(label))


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
            return as_doubles(
                [np.nan if is_gap(each) else number_of[each] for each in labels.tolist()]
            )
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


def ring_words(ring: RingLike) -> list[Any]:
    """A preset's name, or the classes in order."""
    if isinstance(ring, set | frozenset):
        raise ValueError("a set has no order: give ring= as a list")
    if isinstance(ring, str):
        return [word.strip() for word in ring.split(",")]
    return [] if ring is None else list(ring)


def ring_settings(ring: RingLike) -> list[Entry]:
    return [(Setting.RING, None, word) for word in ring_words(ring)]


def codec_from(word_for: Any, owner: Handle, numbers: Array) -> Codec:
    """`word_for` is csvm_model_word or csvm_data_word."""
    words = [word_for(owner, number) for number in numbers]
    if not words or None in words:
        return Numbers(np.dtype(np.int64)).holding(numbers)
    return Words(np.array([os.fsdecode(word) for word in words]), numbers)


def codec_of_data(context: Context, options: Handle, data: Handle) -> Codec:
    """For a ring of words, which the encoder has put into the options."""
    ring = context.make(lib.csvm_ring_new, lib.csvm_ring_free, options, None)
    codec = codec_from(lib.csvm_data_word, data, ring_labels(ring))
    return replace(codec, period=lib.csvm_ring_period(ring)) if isinstance(codec, Words) else codec


def word_codec(ring: list[Any], labels: Array, period: float | None) -> Codec:
    """The library numbers the words, and chooses the spelling of a preset."""
    context = Context()
    options = make_options(context, options_for({"period": period}))
    if len(labels) == 0:  # The library wants at least one.
        preset = lib.csvm_preset_named(c_text(ring[0])) if len(ring) == 1 else None
        labels = np.array([preset[0].words[0].decode()] if preset else ring[:1])
    entries = [(Setting.LABEL, "y", None), *ring_settings(ring)]
    data = encode(context, lib.csvm_frame_encode_labels, {"y": labels}, entries, options)
    codec = codec_of_data(context, options, data)
    if isinstance(codec, Words) and len(ring) > 1:
        codec = replace(codec, words=np.array(ring))
    return in_own_spelling(codec, labels_of(data), labels)


def in_own_spelling(codec: Codec, numbers: Array, labels: Array) -> Codec:
    """Each class comes back as the object that the user most often has for it."""
    if not isinstance(codec, Words):
        return codec
    own = dict(zip(codec.numbers.tolist(), codec.words.tolist(), strict=True))
    pairs = Counter(zip(numbers.tolist(), labels.tolist(), strict=True))
    own |= {number: label for (number, label), _ in reversed(pairs.most_common())}
    return replace(codec, words=np.array([own[number] for number in codec.numbers]))


def ring_codec(ring: RingLike, labels: Array, period: float | None = None) -> Codec:
    if ring is None:
        if has_words(labels):
            raise ValueError("words have no order of their own: list them in ring=")
        return Numbers(labels.dtype)
    listed = ring_words(ring)
    if isinstance(ring, str):
        is_numeric = are_numbers(labels) and re.fullmatch(r"[-+\d.,\seE]+", ring)
        return Numbers(labels.dtype, ring) if is_numeric else word_codec(listed, labels, period)
    if not are_numbers(order := np.array(listed)):
        return word_codec(listed, labels, period)
    if has_words(labels):
        raise ValueError(f"the label {labels[0]!r} is a word, but the ring is {order.tolist()}")
    return Numbers(labels.dtype, ",".join(map(repr, order.tolist())))


def codec_of_model(model: Model) -> Codec:
    numbers = ring_labels(model.ring) if model.ring else np.sort(model.labels)
    return codec_from(lib.csvm_model_word, model.handle, numbers)
