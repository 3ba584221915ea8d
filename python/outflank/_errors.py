"""The library's errors as exceptions."""

import re


class Error(Exception):
    """Any failure. Its text names the input, the cause and, if there is one, a remedy."""


class UsageError(Error, ValueError):
    """A setting is wrong as it stands, whatever the files hold."""


class InputError(Error, ValueError):
    """Games, positions, moves or other input cannot be used."""


class FileError(Error, OSError):
    """A file or folder cannot be read or written, or was begun with other settings."""


class EngineError(Error):
    """An engine did not start, or failed. What an `evaluate` function raised is the `__cause__`."""


def error(kind: str, text: str) -> Error:
    kinds = {"Usage": UsageError, "Input": InputError, "File": FileError, "Engine": EngineError}
    return kinds.get(kind, Error)(text)


def keywords(text: str) -> str:
    """A text about flags, as one about keyword arguments."""
    return re.sub(r"--([a-z][a-z-]*)( <[^>]*>)?", lambda flag: flag[1].replace("-", "_"), text)


def refusal(text: str) -> UsageError:
    return UsageError(keywords(" ".join(text.removeprefix("error: ").split())))
