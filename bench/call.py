"""call.py MODULE.FUNCTION ARGUMENTS: the way into the modules that need the peers' Python.

The arguments are a JSON list, and the result is printed as JSON. Each call has a process of its
own, so the threads and the memory of two libraries never meet.
"""

import importlib
import json
import sys

if __name__ == "__main__":
    module, function = sys.argv[1].split(".")
    print(json.dumps(getattr(importlib.import_module(module), function)(*json.loads(sys.argv[2]))))
