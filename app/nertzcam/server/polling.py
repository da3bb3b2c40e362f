"""Send a polling page only what has changed. Unlike a socket, polling survives a phone's sleep or change of network."""

import secrets
import threading
from collections import OrderedDict

from nertzcam.server.live_view import LiveView

_VIEWS_KEPT = 32  # Some ten seconds of play. A page that is further behind gets the whole game.


class LiveVersions:
    """The live views that were sent lately, each under a version that a page can quote."""

    def __init__(self) -> None:
        self._views: OrderedDict[str, LiveView] = OrderedDict()
        self._lock = threading.Lock()

    def changes(self, view: LiveView, since: str) -> LiveView | None:
        """What a page with version `since` lacks: None if nothing, or else the view with None for each hand it has."""
        with self._lock:
            if (known := self._views.get(since)) == view:
                return None
            version = next((key for key, sent in reversed(self._views.items()) if sent == view), secrets.token_hex(8))
            self._views[version] = view
            if len(self._views) > _VIEWS_KEPT:
                self._views.popitem(last=False)
        had = dict(enumerate(known.game.hands)) if known else {}
        hands = [None if had.get(index) == hand else hand for index, hand in enumerate(view.game.hands)]
        return view.model_copy(update={"version": version, "game": view.game.model_copy(update={"hands": hands})})
