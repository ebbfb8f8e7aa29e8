"""The steps of a trial around a reader in Python, as hosts/steps.mjs has them in JavaScript."""

from __future__ import annotations

import gc
import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

Task = dict[str, Any]
Answer = dict[str, Any]
# Puts what was read in the common form, untimed.
Reply = Callable[[], Answer]


@dataclass
class Finished:
    """A job that is done. Its answer is made untimed, and `times` come from its own clock."""

    answer: Callable[[], Answer | list[Answer]]
    times: dict[str, Any] = field(default_factory=dict)


def answer(parts: Iterable[Any], near: Sequence[float] = ()) -> Answer:
    """Arrays in the form in which answers.mjs compares them."""
    hashes, size = [], 0
    for part in parts:
        values = np.asarray(part)
        text = values.dtype.kind in "OU"
        encoded = "\0".join(values).encode() if text else values.astype("<f8").tobytes()
        hashes.append(hashlib.sha256(encoded).hexdigest())
        size += len(encoded) if text else values.nbytes
    return {"hashes": hashes, "near": list(near), "bytes": size}


def serve(
    run: Callable[[Task], Finished],
    load: Callable[[Task], Task],
    **other_steps: Callable[[str], Any],
) -> None:
    """Reads one JSON request a line, and prints one JSON reply for each."""
    task: Task = {}
    finished = Finished(list)
    for line in sys.stdin:
        step, argument = json.loads(line)
        reply: Any = None
        if step == "load":
            task, finished = load(argument), Finished(list)
            gc.collect()
            pa.default_memory_pool().release_unused()
        elif step == "run":
            wall, cpu = time.perf_counter(), time.process_time()
            finished = run(task)
            reply = {
                "wallMs": (time.perf_counter() - wall) * 1000,
                "cpuMs": (time.process_time() - cpu) * 1000,
                **finished.times,
            }
        elif step == "answer":
            reply = finished.answer()
        else:
            reply = other_steps[step](argument)
        print(json.dumps({"reply": reply}), flush=True)
