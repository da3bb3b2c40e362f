import threading

import pytest

from nertz_vision.media import Frame
from nertzcam.live.capture.capture import Capture


@pytest.fixture
def run():
    """Call it with a source, to capture from it until the test ends."""
    stop = threading.Event()

    def start(source):
        items = []
        capture = Capture(source, items.append)
        capture.frames = lambda: [item for item in items if isinstance(item, Frame)]
        threading.Thread(target=capture.run, args=(stop,), daemon=True).start()
        return capture

    yield start
    stop.set()
