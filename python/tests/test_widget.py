"""The widget with a script for a browser, in orders of events that are hard to stage."""

import asyncio
import re
import weakref
from pathlib import Path

import deckle
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
FILTER = {"op": "filter", "expression": "a > 1"}


class View:
    """Sends what www/src/notebook/report.ts does."""

    def __init__(self, widget, name="view"):
        self.widget, self.name, self.heard = widget, name, []
        widget.send = lambda content, buffers=None: self.heard.append((content, buffers))

    def tell(self, op, *buffers, **fields):
        self.widget._handle_custom_msg({"op": op, "report": self.name, **fields}, list(buffers))

    def begin(self, revision=0, is_answer=False):
        self.tell("begin", revision=revision, isAnswer=is_answer)

    def finish(self, rows, length=None):
        self.tell("part", np.array(rows, "<u4").data, kind="uint32")
        self.tell("end", reporter=self.name, length=length or len(rows), caption="")


@pytest.fixture
def widget():
    return deckle.view(b"a\n1\n2\n3\n")


def is_pending(widget):
    try:
        return widget.indices is None
    except deckle.NotReadyError:
        return True


def test_there_are_no_rows_before_a_report_or_during_one(widget):
    view = View(widget)
    assert is_pending(widget)
    view.begin()
    view.tell("part", kind="range", start=5, stop=7)
    view.tell("part", np.array([2.0**40]).data, kind="float64")
    view.finish([2], length=4)
    assert widget.indices.tolist() == [5, 6, 2**40, 2]
    view.begin()
    assert is_pending(widget)
    view.tell("end", reporter="view")
    assert widget.indices.tolist() == [5, 6, 2**40, 2]


def test_a_report_on_earlier_steps_is_ignored(widget):
    view = View(widget)
    view.begin()
    widget.steps = [FILTER]
    view.finish([0, 1, 2])
    view.begin(revision=0)
    view.finish([0, 1, 2])
    assert is_pending(widget)
    view.begin(revision=1)
    view.finish([1, 2])
    assert widget.indices.tolist() == [1, 2]


def test_two_views_do_not_mix_their_rows_and_a_late_answer_changes_nothing(widget):
    first, second = View(widget, "first"), View(widget, "second")
    first.begin()
    second.begin()
    first.finish([0])
    second.finish([1])
    first.begin(is_answer=True)
    first.finish([2])
    assert widget.indices.tolist() == [1]


def test_a_lost_part_is_an_error(widget):
    view = View(widget)
    view.begin()
    view.finish([0], length=2)
    with pytest.raises(deckle.ViewerError, match="lost"):
        _ = widget.indices


def test_a_read_gets_its_bytes_or_its_error(widget):
    view = View(widget)
    view.tell("read", ticket="1", file=0, start=2, stop=5)
    view.tell("read", ticket="2", file=7, start=2, stop=5)
    assert view.heard == [
        ({"ticket": "1", "result": None}, [b"1\n2"]),
        ({"ticket": "2", "error": "There is no file number 7."}, []),
    ]


def test_waiting_for_no_browser_ends(widget):
    with pytest.raises(deckle.NotReadyError, match="must be displayed"):
        asyncio.run(widget.wait(timeout=0.05))


def test_steps_are_copied_as_plain_data(widget):
    widget.steps = [{"op": "extract", "columns": np.array(["a"])}]
    widget.steps[0]["columns"].append("b")
    assert widget.steps == [{"op": "extract", "columns": ["a"]}]
    widget.table = "/other"
    assert (widget.table, widget.steps) == ("/other", [])


@pytest.mark.parametrize(
    ("steps", "error", "words"),
    [
        (FILTER, TypeError, "must be a list"),
        ([FILTER, "a > 1"], TypeError, r'steps\[1\] must be a dict with an "op"'),
        ([{"op": "extract", "columns": {"a"}}], TypeError, "holds a set"),
        ([{"op": "edit", "values": {"a": float("nan")}}], ValueError, "holds NaN"),
        ([{"op": "edit", "values": {"a": 2**53 + 1}}], ValueError, "holds 9007199254740993"),
    ],
)
def test_steps_of_the_wrong_shape_are_refused_at_once(widget, steps, error, words):
    with pytest.raises(error, match=words):
        widget.steps = steps
    assert widget.steps == []


def test_options_reach_the_viewer_under_its_names():
    view = View(deckle.view(b"{}", rows_key="data", header=None))
    view.tell("describe", ticket="1")
    assert view.heard[0][0]["result"]["options"] == {"rowsKey": "data"}
    with pytest.raises(TypeError, match="no option 'sep'. It has .*separator"):
        deckle.view(b"", sep=";")


def test_closing_lets_go_of_the_data():
    array = np.zeros(3)
    widget, held = deckle.view(array), weakref.ref(array)
    del array
    assert held() is not None
    widget.close()
    assert held() is None
    with pytest.raises(deckle.ViewerError, match="closed"):
        _ = widget.indices


def test_the_guide_has_the_chosen_rows_in_pandas(monkeypatch):
    guide = (ROOT / "docs/guide.md").read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", guide, re.MULTILINE | re.DOTALL)
    show, use = (code for code in examples if "widget" in code)
    monkeypatch.chdir(ROOT / "www/public/examples")
    names = {}
    exec(show, names)
    view = View(names["widget"])
    view.begin()
    view.finish([1, 3, 4])
    exec(use, names)
    assert names["chosen"].customer.tolist() == ["c88", "c30", "c06"]
