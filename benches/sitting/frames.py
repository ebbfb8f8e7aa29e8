"""The questions about sentences, answered by Polars."""

from __future__ import annotations

from io import BytesIO
from typing import Any

import numpy as np
import polars as pl
from host import Answer, Reply, Task, answer

# deckle stops counting different values here.
MOST_DISTINCT = 2**20


def by_column(frame: Any) -> Reply:
    return lambda: answer(column.to_numpy() for column in frame.get_columns())


class Sentences:
    def __init__(self, task: Task) -> None:
        read = pl.read_csv if task["file"].endswith(".csv") else pl.read_parquet
        self.frame = read(task["path"])

    def where(self, test: Any) -> Reply:
        return by_column(self.frame.select(pl.arg_where(test)))

    def filter(self, bounds: dict[str, float]) -> Reply:
        return self.where(
            (pl.col("score") > bounds["above"]) & (pl.col("length") < bounds["below"])
        )

    def label(self, label: str) -> Reply:
        return self.where(pl.col("label") == label)

    def search(self, word: str) -> Reply:
        return self.where(pl.col("sentence").str.contains(word, literal=True))

    def sort(self, start: int) -> Reply:
        order = pl.arg_sort_by("score", maintain_order=True)
        return by_column(self.frame[start:].select(order + start))

    def group(self, start: int) -> Reply:
        groups = self.frame[start:].group_by("label", maintain_order=True).agg("id")
        labels, rows = groups.get_columns()
        return lambda: answer([labels, np.cumsum([0, *rows.list.len()]), rows.explode()])

    def aggregate(self, start: int) -> Reply:
        figures = [pl.len(), pl.max("length"), pl.mean("score")]
        groups = self.frame[start:].group_by("label").agg(figures)

        def reply() -> Answer:
            *exact, means = groups.sort("label").get_columns()
            return answer(exact, means.to_list())

        return reply

    def stats(self, start: int) -> Reply:
        figures = []
        for name, dtype in self.frame.schema.items():
            is_text = dtype == pl.String
            values = pl.col(name).str.len_chars() if is_text else pl.col(name)
            figures.append(
                pl.struct(
                    count=values.count(),
                    min=values.min(),
                    max=values.max(),
                    distinct=pl.col(name).n_unique().clip(0, MOST_DISTINCT) if is_text else 0,
                    mean=values.mean(),
                    std=values.std(ddof=0),
                ).alias(name)
            )
        columns = [list(own.values()) for own in self.frame[start:].select(figures).row(0)]
        return lambda: answer((own[:4] for own in columns), [x for own in columns for x in own[4:]])

    def scroll(self, starts: list[int]) -> Reply:
        rows = [row for start in starts for row in self.frame.slice(start, 100).to_dicts()]
        return lambda: by_column(pl.DataFrame(rows))()

    def duplicates(self, start: int) -> Reply:
        repeated = (
            self.frame[start:].select("id", "sentence").filter(pl.col("sentence").is_duplicated())
        )
        sets = repeated.group_by("sentence", maintain_order=True).agg("id")
        return by_column(sets.select(pl.col("id").explode()))

    def parquet(self, below: float) -> Reply:
        file = BytesIO()
        self.frame.filter(pl.col("score") < below).write_parquet(file, compression="snappy")
        return lambda: by_column(pl.read_parquet(file.getvalue()))()

    def csv(self, below: float) -> Reply:
        file = BytesIO()
        self.frame.filter(pl.col("score") < below).write_csv(file)
        return lambda: by_column(pl.read_csv(file.getvalue()))()
