"""The two steps that changes.test.mjs asks of a script."""

import json
import sys
import traceback
import warnings
from pathlib import Path

from plain import plain


def main(write, loaders):
    """`write(folder)` makes the sources. Each loader gives the columns of a path, by name."""
    warnings.simplefilter("ignore")
    out, sys.stdout = sys.stdout, sys.stderr
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]))
        return
    loaded = []
    for loader, path in json.load(sys.stdin):
        try:
            loaded.append(plain(loaders[loader](path)))
        except Exception:
            loaded.append(traceback.format_exc(limit=-4))
    json.dump(loaded, out)
