"""What every suite works with: the programs, the data and the work folder."""

from dataclasses import dataclass, field
from pathlib import Path

import datafiles
import shell
import timing
from datafiles import Split
from results import Result
from solvers import Programs
from tasks import Dataset, Recipe


@dataclass
class Workshop:
    """A file or a measurement that tasks share is made once."""

    ours: Programs
    libsvm: Programs
    source: Path
    work: Path
    only: list[str]  # Words, one of which a task's name must hold; or none, for all tasks.
    splits: dict[str, Split] = field(default_factory=dict)
    results: dict[tuple[Programs, Dataset, Split, Recipe], Result] = field(default_factory=dict)

    def wants(self, name: str) -> bool:
        return not self.only or any(word in name for word in self.only)

    def split(self, data: Dataset) -> Split:
        if data.name not in self.splits:
            self.splits[data.name] = datafiles.prepare(data, self.source, self.work)
        return self.splits[data.name]

    def solve(
        self, solver: Programs, data: Dataset, recipe: Recipe, split: Split | None = None
    ) -> Result:
        key = solver, data, split or self.split(data), recipe
        if key not in self.results:
            self.results[key] = solver.solve(*key[1:])
        return self.results[key]

    def scratch(self, name: str) -> Path:
        return self.ours.outputs / name

    def time(self, program: str | Path, *arguments: object, repeats: int = 0) -> timing.Usage:
        """Runs one of our programs, or any by its full path. A string may hold several words."""
        words = [word for each in arguments for word in as_words(each)]
        shell.progress(" ".join([Path(program).name, *(Path(word).name for word in words)]))
        return timing.measure(
            [self.ours.folder / program, *words], None, repeats or self.ours.repeats
        )


def as_words(argument: object) -> list[str]:
    return argument.split() if isinstance(argument, str) else [str(argument)]
