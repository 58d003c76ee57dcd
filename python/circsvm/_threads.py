"""Lets threadpoolctl limit the library's threads."""

import threadpoolctl

from circsvm._header import lib


class Controller(threadpoolctl.LibController):
    user_api = "openmp"  # Callers limit the loops of scikit-learn and its kin by this name.
    internal_api = "circsvm"
    filename_prefixes = ("libsvm",)
    check_symbols = ("csvm_set_thread_limit",)

    def get_num_threads(self) -> int:
        return int(lib.csvm_thread_limit())

    def set_num_threads(self, num_threads: int) -> None:
        lib.csvm_set_thread_limit(num_threads)

    def get_version(self) -> None:
        return None


threadpoolctl.register(Controller)
