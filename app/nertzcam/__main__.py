"""Where the program starts. It imports next to nothing, so that Ctrl-C gets its one line from the first moment."""

import signal
import sys

# Being told to stop, or closing the terminal, tidies up just as Ctrl-C does.
_STOPS = [signal.SIGINT, signal.SIGTERM] + ([] if sys.platform == "win32" else [signal.SIGHUP])


class _Stopped(KeyboardInterrupt):
    """If a plain KeyboardInterrupt passes through `exec`, as in an import, Python ignores the exit status later."""


def _stop(*_: object) -> None:
    raise _Stopped


def main() -> None:
    for stop in _STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, _stop)
    try:
        from nertzcam.commands import cli

        cli.main()
    except KeyboardInterrupt:
        print("nertzcam: Interrupted.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
