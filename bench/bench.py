"""What every suite works with: the programs, the data and the work folder."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import datafiles
import peers
import shell
import timing
from datafiles import Split
from report import Row
from results import Result
from solvers import Programs, find_programs
from tasks import Dataset, Recipe


@dataclass
class Bench:
    """A file or a measurement that tasks share is made once."""

    ours: Programs
    libsvm: Programs
    source: Path
    work: Path
    side: str  # Who runs in a comparison of errors: "ours", "rivals" or "both".
    most_rows: int  # Every data set is cut to this.
    splits: dict[Dataset, Split] = field(default_factory=dict)
    results: dict[tuple[Programs, Dataset, Split, Recipe], Result] = field(default_factory=dict)

    @property
    def released(self) -> Programs:
        folder = peers.build_released(self.work)
        return find_programs("released", folder, self.work, self.ours.repeats)

    def split(self, data: Dataset) -> Split:
        if data not in self.splits:
            self.splits[data] = datafiles.prepare(data, self.source, self.work, self.most_rows)
        return self.splits[data]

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
        shell.progress(" ".join([Path(program).name, *(Path(word).name for word in words)])[:200])
        return timing.measure(
            [self.ours.folder / program, *words], None, repeats or self.ours.repeats
        )

    def compare(
        self, name: str, run_rivals: Callable[[], Any], run_ours: Callable[[Any], Iterable[Row]]
    ) -> Iterator[Row]:
        """Keeps what the rivals found, so that our side can be run again alone."""
        kept = self.work / "rivals" / f"{name}-{self.most_rows}.json"
        if self.side != "ours" or not kept.exists():
            datafiles.write_rows(kept, [json.dumps(run_rivals())])
        if self.side == "rivals":
            yield Row([name, f"`{kept.read_text()}`"], {})
        else:
            yield from run_ours(json.loads(kept.read_text()))


def as_words(argument: object) -> list[str]:
    return argument.split() if isinstance(argument, str) else [str(argument)]
