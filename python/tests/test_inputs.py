"""Each input is served as a file that its own library reads back, and nothing else is served."""

import io
import os
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from deckle._given import LONGEST_READ, to_given

GRID = np.arange(240.0).reshape(6, 8, 5)


def served(data, number=0):
    """A whole file, read in ranges that cut through elements and pieces."""
    given = to_given(data)
    _, size = given.describe()["files"][number]
    return b"".join(given.read(number, at, min(at + 37, size)) for at in range(0, size, 37))


@pytest.mark.parametrize(
    "array",
    [
        GRID,
        GRID.T,
        GRID[::-2, 1:, ::3],
        GRID[:, 0, 0],
        GRID[:0],
        GRID.astype(">i2"),
        np.array(7),
        np.broadcast_to(np.arange(3), (4, 3)),
        np.array(["a", "ŋŋ", ""])[::-1],
        np.arange(9).astype("M8[s]"),
        np.rec.fromarrays([np.arange(6), GRID[:, 0, 0]], names="n,ŋ")[::2],
    ],
)
def test_an_array_is_an_npy(array):
    np.testing.assert_array_equal(np.load(io.BytesIO(served(array))), array, strict=True)


def test_a_dict_and_what_npy_cannot_hold_are_pickles():
    masked = np.ma.masked_equal([1, 2, 3], 2)
    back = pickle.loads(served({"grid": GRID.T, "deep": {"masked": masked}, "list": [1, 2]}))
    np.testing.assert_array_equal(back["grid"], GRID.T)
    assert back["deep"]["masked"].tolist() == [1, None, 3]
    assert back["list"] == [1, 2]
    assert pickle.loads(served(masked)).tolist() == [1, None, 3]
    assert pickle.loads(served(np.array(["a", "bc"], "T"))).tolist() == ["a", "bc"]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_a_frame_is_an_arrow_file(frame):
    columns = {"n": [1, 2, 3], "word": ["a", None, "a long word, which is not inlined"]}
    assert pa.ipc.open_file(served(frame(columns))).read_all().to_pydict() == columns


@pytest.mark.parametrize("series", [pd.Series, pl.Series, lambda v: pa.chunked_array([v])])
def test_a_series_is_one_column(series):
    assert pa.ipc.open_file(served(series([4, 5]))).read_all().to_pydict() == {"values": [4, 5]}


def test_chunks_may_have_their_own_categories():
    words = pa.chunked_array([pa.array([word]).dictionary_encode() for word in "ab"])
    assert pa.ipc.open_file(served(pa.table({"w": words}))).read_all()["w"].to_pylist() == list(
        "ab"
    )


def test_bytes_are_themselves():
    assert (
        served(b"abc") == served(bytearray(b"abc")) == served(memoryview(b"a-b-c")[::2]) == b"abc"
    )


@pytest.mark.parametrize(
    "wrap",
    [
        lambda x: x,
        lambda x: x.T,
        lambda x: x[::2, 1:],
        lambda x: x.data,
        lambda x: {"x": x, "transposed": x.T},
        lambda x: pa.table({"x": x.ravel()}),
    ],
)
def test_memory_is_not_copied(wrap, tmp_path):
    data = wrap(np.memmap(tmp_path / "x", "f8", "w+", shape=(4000, 1000)))
    before = pa.total_allocated_bytes()
    tracemalloc.start()
    given = to_given(data)
    given.read(0, 10_000_000, 10_001_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak + pa.total_allocated_bytes() - before < 1_000_000


def test_a_folder_is_listed_through_links_but_not_in_circles(tmp_path):
    for name in ["data/a.csv", "data/.zarray", "data/.git/config", "blobs/b"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    folder = tmp_path / "data"
    for name, target in {"again": ".", "broken": "absent", "linked": "../blobs"}.items():
        (folder / name).symlink_to(target)
    given = to_given(folder)
    assert [name for name, _ in given.files] == [".zarray", "a.csv", "broken", "linked/b"]
    assert served(folder, 3) == b"blobs/b"
    with pytest.raises(FileNotFoundError, match="broken"):
        given.read(2, 0, 1)


def test_a_list_keeps_its_order_and_outlives_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        (tmp_path / name).write_text(name)
    given = to_given(["b", tmp_path / "a"])
    monkeypatch.chdir("/")
    assert [given.read(number, 0, 1) for number in range(2)] == [b"b", b"a"]


def test_bad_inputs_are_named(tmp_path):
    for data, error, words in [
        (tmp_path / "absent", FileNotFoundError, "absent"),
        ([tmp_path / "absent"], FileNotFoundError, "absent"),
        ("", FileNotFoundError, "No such file"),
        (tmp_path, ValueError, "has no files"),
        ([tmp_path], IsADirectoryError, "View it alone"),
        ([], ValueError, "is empty"),
        (3, TypeError, "not int"),
        ([1, 2], TypeError, "not list of int"),
    ]:
        with pytest.raises(error, match=words):
            to_given(data)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="cannot be read by range"):
        to_given(tmp_path / "pipe")


@pytest.mark.parametrize(
    ("number", "start", "stop", "words"),
    [
        (1, 0, 1, "no file number"),
        (-1, 0, 1, "no file number"),
        (__file__, 0, 1, "no file number"),
        (0, -1, 1, "not a range"),
        (0, 2, 1, "not a range"),
        (0, 0.5, 1, "not a range"),
        (0, 2 * LONGEST_READ, 2 * LONGEST_READ + 1, "not a range"),
        (0, 0, LONGEST_READ + 1, "at most"),
    ],
)
def test_only_bounded_ranges_of_numbered_files_are_served(number, start, stop, words):
    with pytest.raises(ValueError, match=words):
        to_given(bytes(2 * LONGEST_READ)).read(number, start, stop)


def replace_with_same_time(path):
    other = path.with_name("other")
    other.write_text("new")
    os.utime(other, ns=(0, path.stat().st_mtime_ns))
    other.replace(path)


@pytest.mark.parametrize(
    "change", [lambda path: path.write_text("new"), os.remove, replace_with_same_time]
)
def test_a_changed_file_is_an_error(change, tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    os.utime(path, (1, 1))
    given = to_given(path)
    assert given.read(0, 0, 1) == b"o"
    change(path)
    for action in [lambda: given.read(0, 1, 3), given.verify]:
        with pytest.raises(OSError, match="has changed or gone"):
            action()
