"""Running one task on every solver. A measurement that tasks share is made once."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import agreement
import datafiles
import errands
from datafiles import Split
from results import Result, in_sequence
from solvers import OneDal, Programs
from tasks import C_SVC, CACHE_MB, TASKS, AnyTask, Dataset, Errand, Job, Peer, Recipe, Task, Within

DATA_COPIES = 3
OVERHEAD_MB = 30


@dataclass(frozen=True)
class Outcome:
    task: Task
    ours: Result
    libsvm: Result
    onedal: Result | None
    yardsticks: dict[str, Result]  # Our results on the tasks that the targets name.
    limit_mb: float
    checks: list[agreement.Check]


AnyOutcome = Outcome | errands.ErrandOutcome


def yardsticks(task: AnyTask) -> list[Task]:
    if isinstance(task, Errand):
        return []
    targets = (task.train_target, task.predict_target)
    return [TASKS[target.task] for target in targets if isinstance(target, Within)]


@dataclass
class Contest:
    ours: Programs
    libsvm: Programs
    onedal: OneDal | None
    splits: dict[Dataset, Split]
    results: dict[tuple[Programs | OneDal, Split, Recipe], Result] = field(default_factory=dict)

    def solve(
        self, solver: Programs | OneDal, data: Dataset, split: Split, recipe: Recipe
    ) -> Result:
        key = solver, split, recipe
        if key not in self.results:
            if isinstance(solver, OneDal):
                self.results[key] = solver.solve(data, split)
            else:
                self.results[key] = solver.solve(data, split, recipe)
        return self.results[key]

    def run_ours(self, task: Task) -> Result:
        return self.solve(self.ours, task.data, self.splits[task.data], task.recipe)

    def run_peer(self, peer: Programs | OneDal, task: Task) -> Result:
        problems = [self.splits[task.data]]
        if task.peer is Peer.CODE_COLUMNS:
            problems = datafiles.code_columns(problems[0], task.data.classes)
        return in_sequence(
            [self.solve(peer, task.data, split, task.peer_recipe) for split in problems]
        )

    def check(self, task: Task) -> Iterator[agreement.Check]:
        timed = self.run_ours(task)
        task = replace(task, recipe=task.recipe.for_comparing)
        ours, libsvm = self.run_ours(task), self.run_peer(self.libsvm, task)
        yield from agreement.check_objectives(task, ours, libsvm)
        yield from agreement.check_answers(task, ours if task.score is None else timed, libsvm)
        if task.peer is Peer.SAME and ours.model:
            split = self.splits[task.data]
            yield from agreement.check_models(
                split, task.recipe, self.ours, ours, self.libsvm, libsvm
            )

    def run(self, task: Task) -> Outcome:
        split = self.splits[task.data]
        ours = self.run_ours(task)
        others = {other.name: self.run_ours(other) for other in yardsticks(task)}
        libsvm, onedal = self.run_peer(self.libsvm, task), None
        if self.onedal and task.peer_recipe == C_SVC:
            onedal = self.run_peer(self.onedal, task)
        checks = list(self.check(task))
        limit_mb = CACHE_MB + DATA_COPIES * datafiles.held_mb(split.train) + OVERHEAD_MB
        return Outcome(task, ours, libsvm, onedal, others, limit_mb, checks)

    def run_errand(self, errand: Errand) -> errands.ErrandOutcome:
        split = self.splits[errand.data]
        if errand.job is Job.SCALE:
            return errands.scale(errand, self.ours, self.libsvm, split)
        model = self.solve(self.libsvm, errand.data, split, C_SVC).model
        assert model is not None
        return errands.predict_rows(errand, self.ours, self.libsvm, split, model)
