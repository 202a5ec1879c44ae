"""The `outflank` command."""

import signal
import sys
from typing import NoReturn

from outflank._native import run_program


def main() -> NoReturn:
    """Hand the process over to the program."""
    # Python's handler only sets a flag, which nothing would look at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    name = "outflank" if __name__ == "__main__" else sys.argv[0]
    run_program([name, *sys.argv[1:]], len(sys.orig_argv) - len(sys.argv))


if __name__ == "__main__":
    main()
