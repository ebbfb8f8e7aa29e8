"""What the viewer shows and which rows are chosen, as far as the kernel knows.

The messages are declared in www/src/notebook/protocol.ts.
"""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Message = dict[str, Any]
Part = range | NDArray[Any]

ROW_DTYPES = {"uint32": "<u4", "float64": "<f8"}


class ViewerError(RuntimeError):
    """The viewer has no rows to give, as after a step that cannot be applied."""


class NotReadyError(ViewerError):
    """The browser has not yet told the kernel which rows are chosen."""


@dataclass
class Report:
    """What a view has sent so far."""

    name: str
    place: bytearray = field(default_factory=bytearray)
    rows: list[Part] = field(default_factory=list)


class Choice:
    def __init__(self, view: Message) -> None:
        self.place: Message = {"view": view}
        self._revision = 0
        # The rows, or why there are none, or nothing until a view has answered.
        self._outcome: list[Part] | str | None = None
        self._caption = ""
        self._report: Report | None = None

    @property
    def is_settled(self) -> bool:
        return self._outcome is not None and self._report is None

    def indices(self) -> NDArray[np.int64]:
        outcome = self._outcome
        if outcome is None or self._report is not None:
            raise NotReadyError(
                "The viewer has not told Python its rows yet. Display the widget, and run this "
                "cell when it shows them. To wait for them, as Run All must, use "
                "`await widget.wait()`."
            )
        if isinstance(outcome, str):
            raise ViewerError(outcome)
        indices = np.empty(sum(map(len, outcome)), np.int64)
        at = 0
        for part in outcome:
            rows = np.arange(part.start, part.stop) if isinstance(part, range) else part
            indices[at : at + len(part)] = rows
            at += len(part)
        return indices

    def wish_for(self, view: Message) -> None:
        """Forgets the rows at once, and any report on them that is still on its way."""
        self._outcome = self._report = None
        self._revision += 1
        self.place = {**self.place, "view": view, "marked": []}

    def news(self) -> Message:
        """What a view needs to join in. Its answer also ends a report whose view has gone."""
        return {
            "revision": self._revision,
            "place": self.place,
            "needsAnswer": not (self.is_settled and self.has_rows),
            "caption": self._caption if self.is_settled else "",
        }

    @property
    def has_rows(self) -> bool:
        return isinstance(self._outcome, list)

    def begin(self, message: Message) -> None:
        is_answered = message["isAnswer"] and self.is_settled and self.has_rows
        if message["revision"] == self._revision and not is_answered:
            self._report = Report(message["report"])

    def add(self, message: Message, buffers: list[memoryview]) -> None:
        report, kind = self._report_of(message), message["kind"]
        if report is None:
            return
        if kind == "place":
            report.place += buffers[0]
        elif kind == "range":
            report.rows.append(range(message["start"], message["stop"]))
        else:
            report.rows.append(np.frombuffer(buffers[0], ROW_DTYPES[kind]))

    def end(self, message: Message) -> Message:
        """Takes a report if it is the one awaited, and gives the news for all views."""
        report = self._report_of(message)
        moved: Message = {"place": None}
        if report is not None:
            if report.place:
                self.place = json.loads(report.place)
                moved = {"place": self.place, "reporter": message["reporter"]}
            if "error" in message:
                self._fail(message["error"])
            elif "length" in message:
                self._outcome, self._caption = report.rows, message["caption"]
                if sum(map(len, report.rows)) != message["length"]:
                    self._fail("Some rows were lost on their way to Python. Choose them again.")
            self._report = None
        return {**self.news(), "needsAnswer": False, **moved}

    def _fail(self, reason: str) -> None:
        self._outcome, self._caption = reason, f".indices is not available. {reason}"

    def _report_of(self, message: Message) -> Report | None:
        report = self._report
        return report if report is not None and report.name == message["report"] else None
