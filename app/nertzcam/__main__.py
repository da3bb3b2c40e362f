"""Where the program starts. It imports next to nothing, so that Ctrl-C gets its one line from the first moment."""

import signal
import sys


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Being told to stop tidies up just as Ctrl-C does.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # So does closing the terminal.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        from nertzcam.commands import cli

        cli.main()
    except KeyboardInterrupt:
        print("nertzcam: Interrupted.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
