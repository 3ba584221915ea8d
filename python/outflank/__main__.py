"""The `outflank` command."""

import signal
import sys

from outflank import _call, _native


def main() -> None:
    # The command decides for itself what Ctrl-C does.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["outflank", *sys.argv[1:]], _call.program()))


if __name__ == "__main__":
    main()
