"""The two steps that `testLayout` in support.mjs asks of a script."""

import json
import sys
import traceback
from pathlib import Path

from plain import plain


def main(write, compare):
    """`write(folder)` yields the cases. `compare(source, copy, table, rows, keep)` asserts."""
    step, folder = sys.argv[1], Path(sys.argv[2])
    out, sys.stdout = sys.stdout, sys.stderr
    if step == "write":
        json.dump(plain(list(write(folder))), out)
        return
    exports, failures = json.load(sys.stdin), []
    for one in exports:
        try:
            compare(folder / one["name"], one["copy"], one["table"], one["rows"], one.get("keep"))
        except Exception:
            failures.append(f"{one}: {traceback.format_exc(limit=-2)}")
    json.dump({"compared": len(exports), "failures": failures}, out)
