#!/usr/bin/env python3
"""Usage: checkdata.py dataset

Lists every line that circsvm's programs would refuse, using their own reader.
"""

import math
import os
import re
import sys
from collections.abc import Iterator
from ctypes import CDLL, POINTER, byref, c_char_p, c_double, c_size_t, c_void_p

from circsvm_programs import LIBRARY


def open_library() -> CDLL:
    library = CDLL(str(LIBRARY))
    library.csvm_context_new.restype = c_void_p
    library.csvm_context_message.restype = c_char_p
    library.csvm_data_labels.restype = POINTER(c_double)
    library.csvm_data_line.restype = c_size_t
    return library


def find_faults(library: CDLL, path: str) -> Iterator[tuple[int, str]]:
    """Reads a row at a time, since the reader goes on from the line after a fault."""
    context, reader, row = c_void_p(library.csvm_context_new()), c_void_p(), c_void_p()
    if library.csvm_reader_open(context, os.fsencode(path), c_size_t(1), byref(reader)):
        sys.exit(os.fsdecode(library.csvm_context_message(context)))
    last_fault = 0
    while (failed := library.csvm_reader_next(context, reader, c_size_t(1), byref(row))) or row:
        if not failed:
            if not math.isfinite(library.csvm_data_labels(row)[0]):
                yield library.csvm_data_line(row, c_size_t(0)), "the label is not finite"
            library.csvm_data_free(row)
            continue
        message = library.csvm_context_message(context).decode(errors="replace")
        fault = re.search(r"Wrong input format at line (\d+): (.*)", message)
        if fault and int(fault[1]) > last_fault:
            last_fault = int(fault[1])
            yield last_fault, fault[2]
        elif last_fault and (fault or message.endswith("no rows")):
            return
        else:
            sys.exit(message)


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] == "--help":
        sys.exit(__doc__)
    try:
        library = open_library()
    except OSError as error:
        sys.exit(f"{error}; run make first")
    count = 0
    for line, cause in find_faults(library, sys.argv[1]):
        print(f"line {line}: {cause}")
        count += 1
    print(f"Found {count} lines with error." if count else "No error.")
    sys.exit(1 if count else 0)


if __name__ == "__main__":
    main()
