"""The sittings in native Python, on data that is loaded once. The clock is that of sit.mjs."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import h5py
import numpy as np
from floor import length
from host import Finished, Reply, Task, answer, serve
from scipy import sparse

from sitting.exports import Half, random_half, read_back
from sitting.frames import Sentences


class Dense:
    def __init__(self, task: Task) -> None:
        self.array = np.load(task["path"])

    def dense(self, above: float) -> Reply:
        rows = np.flatnonzero(self.array[:, 3] > above)
        return lambda: answer([rows])


class Cells:
    def __init__(self, task: Task) -> None:
        with h5py.File(task["path"]) as file:
            x = file["X"]
            arrays = (x["data"][:], x["indices"][:], x["indptr"][:])
            self.matrix = sparse.csr_matrix(arrays, x.attrs["shape"])
            self.genes = list(file["var/_index"].asstr()[:])

    def gene(self, name: str) -> Reply:
        values = self.matrix[:, self.genes.index(name)].toarray()
        return lambda: answer([values])


SESSIONS: dict[str, Callable[[Task], Any]] = {"dense": Dense, "gene": Cells, "half": Half}


def run(task: Task) -> Finished:
    """Opens the file as a session, which has a method for each question."""
    laps: list[float] = []

    def timed(work: Callable[[Any], Any], argument: Any) -> Any:
        started = time.perf_counter()
        value = work(argument)
        laps.append((time.perf_counter() - started) * 1000)
        return value

    asks = task["asks"]
    session = timed(SESSIONS.get(asks[0]["question"], Sentences), task)
    replies = [timed(getattr(session, ask["question"]), ask.get("literal")) for ask in asks]
    times = {"wallMs": sum(laps), "openMs": laps[0], "askMs": laps[1:]}
    return Finished(lambda: [reply() for reply in replies], times)


def load(task: Task) -> Task:
    is_export = task["asks"][0]["question"] == "half"
    return {**task, "rows": random_half(length(task["path"]))} if is_export else task


if __name__ == "__main__":
    serve(run, load, read_back=read_back)
