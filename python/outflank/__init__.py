"""Self-play training, search and Elo matches for Othello and its relatives.

Each command of the `outflank` program is a function here, with its flags as keyword arguments. It
returns a `Report` with the fields of the command's JSON. Long calls release the GIL, show their
progress on stderr, and stop in good order on Ctrl-C.
"""

from outflank._errors import EngineError, Error, FileError, InputError, UsageError
from outflank._native import VERSION, Batches, Boards, Engine, Game, Position
from outflank._operations import *  # noqa: F403
from outflank._operations import __all__ as _functions
from outflank._results import Batch, Choice, Report, Run

__version__ = VERSION

__all__ = [
    "Batch",
    "Batches",
    "Boards",
    "Choice",
    "Engine",
    "EngineError",
    "Error",
    "FileError",
    "Game",
    "InputError",
    "Position",
    "Report",
    "Run",
    "UsageError",
]
__all__ += _functions
