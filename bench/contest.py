"""Running one task on every solver. A measurement that tasks share is made once."""

from dataclasses import dataclass, field

import agreement
import datafiles
from datafiles import Split
from results import Result, in_sequence
from solvers import OneDal, Programs
from tasks import CACHE_MB, TASKS, Dataset, Peer, Task, Within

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


def yardsticks(task: Task) -> list[Task]:
    targets = (task.train_target, task.predict_target)
    return [TASKS[target.task] for target in targets if isinstance(target, Within)]


@dataclass
class Contest:
    ours: Programs
    libsvm: Programs
    onedal: OneDal | None
    splits: dict[Dataset, Split]
    our_results: dict[Task, Result] = field(default_factory=dict)
    peer_results: dict[tuple[Dataset, Peer], tuple[Result, Result | None]] = field(
        default_factory=dict
    )

    def run_ours(self, task: Task) -> Result:
        if task not in self.our_results:
            split = self.splits[task.data]
            self.our_results[task] = self.ours.solve(task.data, split, task.svm_type)
        return self.our_results[task]

    def peer_problems(self, data: Dataset, peer: Peer) -> list[Split]:
        if peer is Peer.CODE_COLUMNS:
            return datafiles.code_columns(self.splits[data], data.classes)
        return [self.splits[data]]

    def run_peers(self, data: Dataset, peer: Peer) -> tuple[Result, Result | None]:
        """LIBSVM's result and oneDAL's."""
        if (data, peer) not in self.peer_results:
            problems = self.peer_problems(data, peer)
            libsvm = in_sequence([self.libsvm.solve(data, split, 0) for split in problems])
            onedal = None
            if self.onedal:
                onedal = in_sequence([self.onedal.solve(data, split) for split in problems])
            self.peer_results[data, peer] = libsvm, onedal
        return self.peer_results[data, peer]

    def run(self, task: Task) -> Outcome:
        split = self.splits[task.data]
        ours = self.run_ours(task)
        others = {other.name: self.run_ours(other) for other in yardsticks(task)}
        libsvm, onedal = self.run_peers(task.data, task.peer)
        checks = list(agreement.check_objectives(task, ours, libsvm))
        if task.svm_type == 0:
            checks += agreement.check_drop_in(split, self.ours, ours, self.libsvm, libsvm)
        limit_mb = CACHE_MB + DATA_COPIES * datafiles.held_mb(split.train) + OVERHEAD_MB
        return Outcome(task, ours, libsvm, onedal, others, limit_mb, checks)
