"""One port, served from a thread of its own."""

import asyncio
import errno
import logging
import socket
import threading
import time
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from nertz_engine import InputError
from nertzcam.server.access import AccessMiddleware, Role

LOOPBACK = "127.0.0.1"


def bind(address: str, port: int, any_port: bool) -> socket.socket:
    """Take a port. If it is busy and `any_port` will do, take a free one."""
    try:
        return socket.create_server((address, port))
    except (OSError, OverflowError) as error:
        if any_port and port:
            return bind(address, 0, any_port)
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use by another program; leave out --port, or give another.") from None
        raise InputError(f"{address}:{port} cannot be listened on; check the network, or give another port.") from None


def url_of(bound: socket.socket, scheme: str = "http") -> str:
    return "{}://{}:{}".format(scheme, *bound.getsockname())


def _is_a_fault(record: logging.LogRecord) -> bool:
    """A log filter that drops uvicorn's complaints about requests that were cut short by shutting down."""
    cancelled = record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError)
    return not cancelled and "graceful shutdown" not in str(record.msg)


class Listener:
    """Serves the app on a bound socket, with one role, until it is closed."""

    def __init__(
        self, app: ASGIApp, bound: socket.socket, role: Role, secret: str | None = None, certificate: Path | None = None
    ) -> None:
        self.opened_at = time.monotonic()
        self.address, port = bound.getsockname()
        # Without this, the body of each small answer waits 40 ms behind its headers. Connections inherit it.
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        names = [self.address, "localhost"] if role == "host" else [self.address]
        hosts = {f"{name}:{port}" for name in names} | {name for name in names if port == 80}
        self.access = AccessMiddleware(app, role, frozenset(hosts), secret)
        self.url = url_of(bound, "https" if certificate else "http")
        config = uvicorn.Config(
            self.access,
            interface="asgi3",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            log_level="error",
            limit_concurrency=200,
            timeout_graceful_shutdown=1,
            ssl_certfile=certificate,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_a_fault)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._serve, args=(bound,), name=f"{role} server", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(3)

    def _serve(self, bound: socket.socket) -> None:
        # The usual loop on Windows closes the port for good when one phone drops off while it is connecting.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._server.serve([bound]))
