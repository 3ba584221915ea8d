"""What calls return."""

import html
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Choice:
    """What a search found."""

    move: str
    score: float | None
    """The margin that the side to move can expect, if the engine says."""
    exact: bool
    """Whether that is the result of perfect play."""
    line: list[str]
    """The move, and the play that is expected after it."""


@dataclass(frozen=True)
class Batch:
    """Positions with their targets. Each array has a row for each, and is the caller's to keep."""

    planes: NDArray[np.float32]
    """[N, 2, H, W]: the mover's discs, and then the other's."""
    features: NDArray[np.int32]
    """[N, F]: the table entries of the pattern instances and then of the counts, as in an export."""
    stage: NDArray[np.int32]
    """[N]: how far the game is from its end; in games of flipping, the empty cells."""
    target: NDArray[np.float32]
    """[N]: the margin that the mover should expect."""


class Run:
    """The folder of `learn` or `tune`, which draws its report in a notebook."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        page = html.escape((self.folder / "report.html").read_text(encoding="utf-8"))
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'


class Report(dict[str, Any]):
    """The fields of a command's JSON, as keys and as attributes. It prints as the command's text."""

    _text: str | None = None
    _run: Run | None = None

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"no field {name!r}; there are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return self._text or super().__repr__()

    def _repr_html_(self) -> str | None:
        return self._run._repr_html_() if self._run else None
