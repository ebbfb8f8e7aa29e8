"""The widget. Data travels in messages, which are never saved, and not in the widget's state."""

import asyncio
import copy
import time
import uuid
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any, Unpack

import anywidget
import numpy as np
import traitlets
from numpy.typing import NDArray

from ._choice import Choice, Message, NotReadyError, ViewerError
from ._given import Data, to_given
from ._options import Options, Step, TablePath, plain_options, plain_path, plain_steps

_STATIC = files(__package__) / "static"
# Read now, so that an upgrade under a running kernel cannot mix two versions.
_LOADER = (_STATIC / "loader.js").read_text(encoding="utf-8")
_VIEWER_AND_WASM = [(_STATIC / name).read_bytes() for name in ("viewer.js.gz", "deckle.wasm.gz")]

# While a cell awaits, a Jupyter server drops what a kernel sends beyond 1,000 messages a second.
_REPLY_INTERVAL = 1 / 800
_POLL_INTERVAL = 0.02


class Viewer(anywidget.AnyWidget):
    """A dataset in a cell's output. `deckle.view` makes one."""

    _esm = _LOADER
    _kernel = traitlets.Unicode(uuid.uuid4().hex).tag(sync=True)
    height = traitlets.Int(600, min=1, help="The height in pixels.").tag(sync=True)

    _last_reply = 0.0

    def __init__(
        self,
        data: Data,
        *,
        table: TablePath | None = None,
        steps: Sequence[Step] = (),
        height: int = 600,
        **options: Unpack[Options],
    ) -> None:
        path = {} if table is None else {"path": plain_path(table)}
        self._choice = Choice({**path, "steps": plain_steps(steps)})
        self._options = plain_options(options)
        self._given = to_given(data)
        self._callbacks: list[Callable[[Viewer], object]] = []
        self._last_heard = 0.0
        super().__init__(height=height)
        self.on_msg(self._receive)

    @property
    def indices(self) -> NDArray[np.int64]:
        """The numbers of the selected rows, or else of all that are shown, in the order shown.

        Raises `NotReadyError` while the browser is still at work, and `ViewerError` if it has no
        rows to give. It never gives the rows of an earlier choice.
        """
        if self.comm is None:
            raise ViewerError("The widget is closed.")
        self._given.verify()
        return self._choice.indices()

    async def wait(self, timeout: float = 60) -> NDArray[np.int64]:
        """Waits for the browser to catch up, and gives `indices`.

        Raises `NotReadyError` once the browser has been silent for `timeout` seconds.
        """
        started = time.monotonic()
        while self.comm is not None and not self._choice.is_settled:
            if time.monotonic() > max(started, self._last_heard) + timeout:
                raise NotReadyError(
                    f"The viewer has been silent for {timeout:g} seconds. It must be displayed in "
                    "an open notebook, and hearing it while a cell runs needs ipykernel 7.4."
                )
            await asyncio.sleep(_POLL_INTERVAL)
        return self.indices

    @property
    def steps(self) -> list[dict[str, Any]]:
        """A copy of the steps that lead to the rows shown. Set it to show other rows."""
        steps: list[dict[str, Any]] = self._choice.place["view"]["steps"]
        return copy.deepcopy(steps)

    @steps.setter
    def steps(self, steps: Sequence[Step]) -> None:
        self._show({**self._choice.place["view"], "steps": plain_steps(steps)})

    @property
    def table(self) -> TablePath | None:
        """The path of the table that the steps start from. Setting it takes the steps away.

        If no table was named, it is `None` until the viewer has found the main one.
        """
        path: TablePath | None = self._choice.place["view"].get("path")
        return copy.copy(path)

    @table.setter
    def table(self, path: TablePath) -> None:
        self._show({"path": plain_path(path), "steps": []})

    def on_change(self, callback: Callable[["Viewer"], object]) -> None:
        """Calls `callback(widget)` whenever new `indices` have arrived."""
        self._callbacks.append(callback)

    def close(self) -> None:
        """Removes the widget's views, and lets go of its data."""
        if self.comm is not None:
            del self._given
        super().close()

    def __repr__(self) -> str:
        return "<deckle viewer: run this cell in a live notebook to see it>"

    def _show(self, view: Message) -> None:
        self._choice.wish_for(view)
        self.send({"news": self._choice.news()})

    def _receive(self, _: object, message: Message, buffers: list[memoryview]) -> None:
        self._last_heard = time.monotonic()
        if "ticket" not in message:
            self._handle(message, buffers)
            return
        try:
            result, attached = self._handle(message, buffers)
            reply = {"result": result}
        # Whatever the failure, the view must hear of it, or it would wait for ever.
        except Exception as error:
            reply, attached = {"error": str(error) or repr(error)}, []
        time.sleep(max(0, Viewer._last_reply + _REPLY_INTERVAL - time.monotonic()))
        Viewer._last_reply = time.monotonic()
        self.send({"ticket": message["ticket"], **reply}, attached)

    def _handle(self, message: Message, buffers: list[memoryview]) -> tuple[object, list[bytes]]:
        match message["op"]:
            case "load":
                return None, _VIEWER_AND_WASM
            case "describe":
                return {**self._given.describe(), "options": self._options}, []
            case "read":
                return None, [self._given.read(message["file"], message["start"], message["stop"])]
            case "news":
                return self._choice.news(), []
            case "begin":
                self._choice.begin(message)
            case "part":
                self._choice.add(message, buffers)
            case "end":
                self._end_report(message)
        return None, []

    def _end_report(self, message: Message) -> None:
        news = self._choice.end(message)
        self.send({"news": news})
        if news["place"] and self._choice.has_rows:
            for callback in self._callbacks:
                callback(self)


def view(
    data: Data,
    *,
    table: TablePath | None = None,
    steps: Sequence[Step] = (),
    height: int = 600,
    **options: Unpack[Options],
) -> Viewer:
    """Gives a widget that shows a dataset. The browser reads only the bytes that it needs.

    `data` is the path of a file or a folder, a list of files, a URL, bytes, a NumPy array, a dict
    of arrays, or a frame of pandas, Polars or pyarrow. `table` is the path of the table to show,
    such as "/test", and `steps` are applied to it. `height` is in pixels.
    """
    return Viewer(data, table=table, steps=steps, height=height, **options)
