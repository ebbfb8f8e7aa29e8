"""Options and steps, as the plain data that the viewer takes. The viewer checks their meaning."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

Step: TypeAlias = Mapping[str, Any]
TablePath: TypeAlias = str | Sequence[str]


class Options(TypedDict, total=False):
    """The options of the JavaScript package's `open`, with their names in snake case."""

    name: str
    memory: int
    separator: str
    header: bool | int
    decimal: Literal[".", ","]
    encoding: str
    quote: str | Literal[False]
    escape: str
    thousands: str
    dtypes: Mapping[str, str]
    dates: bool | Literal["dmy", "mdy"]
    missing: Sequence[str]
    blank_rows: Literal["skip", "keep"]
    orient: Literal["records", "values", "columns", "index", "split", "table"]
    rows_key: str
    shards: bool
    subset: str
    headers: Mapping[str, str]
    token: str
    hub: str


def plain_options(options: Options) -> dict[str, Any]:
    known = Options.__annotations__
    for name in options.keys() - known.keys():
        raise TypeError(f"view() has no option {name!r}. It has {', '.join(known)}.")
    given = {name: value for name, value in options.items() if value is not None}
    return {_camel_case(name): _plain(value, name) for name, value in given.items()}


def plain_steps(steps: Sequence[Step]) -> list[dict[str, Any]]:
    example = '{"op": "filter", "expression": "stars >= 4"}'
    if not isinstance(steps, list | tuple):
        raise TypeError(f"steps must be a list, such as [{example}], not {type(steps).__name__}.")
    for at, step in enumerate(steps):
        if not isinstance(step, Mapping) or not isinstance(step.get("op"), str):
            raise TypeError(f'steps[{at}] must be a dict with an "op", such as {example}.')
    return [_plain(step, f"steps[{at}]") for at, step in enumerate(steps)]


def plain_path(path: TablePath) -> str | list[str]:
    if isinstance(path, str):
        return path
    if isinstance(path, list | tuple) and all(isinstance(segment, str) for segment in path):
        return list(path)
    raise TypeError(f'table must be a path such as "/train", not {path!r}.')


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))


def _plain(value: object, what: str) -> Any:
    """A copy of the value, as it will be after its journey as JSON."""

    def convert(part: Any) -> Any:
        if isinstance(part, Mapping):
            return dict(part)
        if hasattr(part, "tolist"):
            return part.tolist()
        raise TypeError(f"{what} holds a {type(part).__name__}, which JSON cannot hold.")

    def refuse(number: str) -> None:
        spelling = f'{{"$number": "{number}"}}'
        raise ValueError(f"{what} holds {number}, which JSON cannot hold. Write {spelling}.")

    def exact(digits: str) -> int:
        if abs(int(digits)) > 2**53:
            refuse(digits)
        return int(digits)

    return json.loads(json.dumps(value, default=convert), parse_constant=refuse, parse_int=exact)
