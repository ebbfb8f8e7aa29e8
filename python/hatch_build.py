"""Builds the viewer if the checkout has not built it yet, as in an install from git."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

UNBUILT = "deckle's viewer is not built"


class ViewerHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = Path(self.root)
        if (package / "src/deckle/static/loader.js").exists():
            return
        script = package.parent / "scripts/build.mjs"
        if not script.exists():
            raise SystemExit(f"{UNBUILT}. Install from the whole repository, or from a wheel.")
        node = shutil.which("node")
        if node is None:
            raise SystemExit(
                f"{UNBUILT}, and building it needs Node 20 or later and Rust. "
                "Install those, or install a wheel, which needs neither."
            )
        if subprocess.run([node, script], check=False).returncode != 0:
            raise SystemExit(f"{UNBUILT}: `npm run build` failed, for the reason above.")
