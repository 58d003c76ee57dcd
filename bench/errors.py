"""The one failure that the benchmark reports without a traceback."""


class BenchError(Exception):
    """A failure whose message tells the user what went wrong."""
