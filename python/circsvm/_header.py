"""The C library for ctypes, with the enums, structs and signatures that its headers declare.

`make python` puts the library beside this file, and its public headers, joined, as api.h.
"""

import ctypes
import re
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).parent
COMMENTS_AND_DIRECTIVES = r"/\*.*?\*/|//[^\n]*|^#[^\n]*"
HEADERS = re.sub(COMMENTS_AND_DIRECTIVES, "", (FOLDER / "api.h").read_text(), flags=re.S | re.M)


def enum(tag: str, name: str, prefix: str = "CSVM_") -> Any:
    members, value = {}, -1
    for member, given in re.findall(rf"{prefix}(\w+)(?: = (-?\d+))?", body_of(f"enum {tag}")):
        members[member] = value = int(given) if given else value + 1
    return IntEnum(name, members, module=__name__)


def constant(name: str) -> int:
    return int(re.findall(rf"\b{name} = (\d+)", HEADERS)[0])


def body_of(kind_and_tag: str) -> str:
    found = re.search(rf"\b{kind_and_tag} {{(.*?)}}", HEADERS, re.S)
    return found[1] if found else ""


def c_type(name: str, stars: int) -> Any:
    """A pointer to an opaque object or to a function is a plain address."""
    base: Any
    if name == "char" and stars:
        stars, base = stars - 1, ctypes.c_char_p
    elif body_of(f"enum {name}"):
        base = ctypes.c_int
    elif body_of(f"struct {name}"):
        base = struct(name)
    else:
        base = getattr(ctypes, f"c_{name}", None) or getattr(ctypes, f"c_{name[:-2]}", None)
    if base is None:
        return ctypes.c_void_p if stars else None
    for _ in range(stars):
        base = ctypes.POINTER(base)
    return base


def split_type(declaration: str) -> tuple[str, str]:
    """("double", "*a, *b") for "const double *a, *b"."""
    words = re.sub(r"\b(const|struct|enum)\b", "", declaration).replace("*", " *").split()
    is_buffer = words[0] == "char" and "const" not in declaration  # As bytes it would be a copy.
    return "void" if is_buffer else words[0], "".join(words[1:])


class Struct(ctypes.Structure):
    """A pointer field may be given an array, which then lives as long as the struct."""

    def __init__(self, **values: Any) -> None:
        types = dict(field[:2] for field in self._fields_)
        for name, value in values.items():
            is_array = isinstance(value, np.ndarray)
            assert name in types, name
            setattr(self, name, pointer_to(value, types[name]) if is_array else value)
        self.arrays = values


STRUCTS: dict[str, Any] = {}


def struct(tag: str) -> Any:
    if tag not in STRUCTS:
        fields = []
        for name, declarators in map(split_type, body_of(f"struct {tag}").split(";")[:-1]):
            for each in declarators.split(","):
                fields.append((each.lstrip("*"), c_type(name, each.count("*"))))
        STRUCTS[tag] = type(tag, (Struct,), {"_fields_": fields})
    return STRUCTS[tag]


def pointer_to(array: Any, pointer_type: Any) -> Any:
    assert array.flags.c_contiguous
    assert pointer_type is ctypes.c_void_p or array.dtype == np.dtype(pointer_type._type_)
    return array.ctypes.data_as(pointer_type)


class PointerArgument:
    """Takes an array of the declared type, or whatever else ctypes can pass as an address."""

    def __init__(self, pointer_type: Any) -> None:
        self.pointer_type = pointer_type

    def from_param(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return pointer_to(value, self.pointer_type)
        return ctypes.c_void_p.from_param(value)


def argument_type(declaration: str) -> Any:
    name, rest = split_type(declaration)
    stars = rest.count("*") + rest.count("[")
    return PointerArgument(c_type(name, stars)) if stars else c_type(name, 0)


def signature(function: str) -> tuple[Any, list[str]]:
    """The result's type, and the declaration of each argument."""
    found = re.search(rf"(\w+) (\**){function}\((.*?)\);", HEADERS, re.S)
    if not found:
        raise AttributeError(function)
    return c_type(found[1], len(found[2])), [] if found[3] == "void" else found[3].split(",")


def callback(name: str) -> Any:
    result, declarations = signature(name)
    arguments = (c_type(kind, rest.count("*")) for kind, rest in map(split_type, declarations))
    return ctypes.CFUNCTYPE(result, *arguments)


class Library:
    """Binds each function at its first use."""

    def __init__(self, path: Path) -> None:
        self._library = ctypes.CDLL(str(path))

    def __getattr__(self, name: str) -> Any:
        result, declarations = signature(name)
        function = getattr(self._library, name)
        function.restype, function.argtypes = result, list(map(argument_type, declarations))
        setattr(self, name, function)
        return function


lib = Library(next(FOLDER.glob("libsvm.*")))

Status = enum("csvm_status", "Status")
Cause = enum("csvm_cause", "Cause")
Type = enum("csvm_type", "Type")
KernelKind = enum("csvm_kernel", "KernelKind")
Trait = enum("csvm_trait", "Trait")
Option = enum("csvm_option", "Option")
Folds = enum("csvm_folds", "Folds")
Score = enum("csvm_score", "Score")
PointState = enum("csvm_point_state", "PointState", "CSVM_POINT_")
Setting = enum("csvm_setting", "Setting", "CSVM_SET_")
