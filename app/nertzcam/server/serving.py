"""Start everything in order, and stop it in reverse."""

import threading
import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from wakepy import keep

from nertzcam.live.capture.sources.webcam import Webcams, notice_cameras
from nertzcam.live.night import GameNight
from nertzcam.review.service import ReviewService
from nertzcam.server.app import create_app
from nertzcam.server.context import Context
from nertzcam.server.listener import LOOPBACK, Listener, bind, url_of
from nertzcam.server.sharing import Sharing, home_addresses
from nertzcam.session import Session

_USUAL_PORT = 8765


@contextmanager
def serving(
    folder: Path,
    port: int | None = None,
    webcams: Webcams | None = None,
    addresses: Callable[[], list[str]] = home_addresses,
) -> Iterator[Context]:
    """Serve the store in `folder` on loopback, with no camera chosen yet."""
    with ExitStack() as stack:
        session = stack.enter_context(Session(folder))
        bound = stack.enter_context(bind(LOOPBACK, _USUAL_PORT if port is None else port, any_port=port is None))
        night = GameNight(session, webcams)
        app = create_app()
        stack.callback(night.stop)
        sharing = stack.enter_context(closing(Sharing(app, folder, addresses)))
        reviews = stack.enter_context(closing(ReviewService(session, night.is_in_play)))
        context = app.state.context = Context(url_of(bound), session, night, sharing, reviews)
        stack.enter_context(closing(Listener(app, bound, "host")))
        yield context


def stay_open(url: str, browser: bool) -> None:
    """Show the page, and keep the laptop and its screen awake until Ctrl-C."""
    with suppress(KeyboardInterrupt), keep.presenting(on_fail="pass"):
        print(f"nertzcam is at {url} - leave this window open, and press Ctrl-C to stop.", flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        while True:
            time.sleep(1)
            notice_cameras()
