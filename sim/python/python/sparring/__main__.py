"""The `sparring` command."""

import signal
import sys

from sparring import _native


def main() -> None:
    # Python's own handler would hold Ctrl-C back until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command(["sparring", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
