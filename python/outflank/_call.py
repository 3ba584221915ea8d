"""Calling the library, and showing its events on stderr."""

import json
import os
import shutil
import sys
import sysconfig
import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from outflank import _native
from outflank._results import Report, Run

Name = str | os.PathLike[str]
Value = str | float | _native.Position | Sequence[float]

# Where stderr is a file, progress is a line this often, in seconds.
PLAIN_INTERVAL = 10


def program() -> str:
    """The `outflank` command of this installation, which jobs on a cluster run."""
    places = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    return shutil.which("outflank", path=os.pathsep.join(places)) or "outflank"


class Screen:
    """Shows the events of one call."""

    def __init__(self, quiet: bool, shows_parts: bool = False) -> None:
        self.quiet, self.shows_parts = quiet, shows_parts
        self.parts: list[str] = []
        self.redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
        self.width = 0
        self.last_line = time.monotonic()

    def __call__(self, kind: str, text: str) -> None:
        if kind == "partial":
            self.parts.append(text)
        if kind == "warning":
            self.wipe()
            warnings.warn(text, stacklevel=4)
        elif self.quiet or (kind == "partial" and not self.shows_parts):
            pass
        elif kind == "progress" and self.redraws:
            print(f"\r{text:{self.width}}", end="", file=sys.stderr, flush=True)
            self.width = len(text)
        elif kind != "progress" or time.monotonic() - self.last_line >= PLAIN_INTERVAL:
            self.wipe()
            print(text, file=sys.stderr, flush=True)
            self.last_line = time.monotonic()

    def wipe(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)
        self.width = 0


def call(name: str, threads: int | None, quiet: bool, settings: dict[str, Any]) -> Report:
    screen = Screen(quiet, shows_parts=name == "learn")
    try:
        fields, text = _native.call(name, settings, screen, threads, program())
    finally:
        screen.wipe()
    report: Report = json.loads(fields, object_hook=Report)
    report._text = "\n".join([*screen.parts, text]).strip("\n")
    if isinstance(report.get("report"), str):
        report._run = Run(Path(report["report"]).parent)
    return report


def batches(quiet: bool, settings: dict[str, Any]) -> _native.Batches:
    screen = Screen(quiet)
    try:
        return _native.batches(settings, screen)
    finally:
        screen.wipe()
