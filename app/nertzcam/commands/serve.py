"""`nertzcam serve`, which is also what bare `nertzcam` runs: referee a game live."""

from typing import Annotated

import typer

from nertzcam.commands.options import NoBrowser, Port
from nertzcam.household.home import home


def serve(
    source: Annotated[
        str | None,
        typer.Option(
            metavar="CAMERA_OR_FILE", help="A webcam's name or number, an RTSP or MJPEG address, or a video file."
        ),
    ] = None,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Referee a game live, with a scoreboard in the browser. This is what `nertzcam` alone does."""
    from nertzcam.live.capture.choosing import choice_for
    from nertzcam.live.capture.sources.webcam import ask_permission
    from nertzcam.server.serving import serving, stay_open

    with serving(home(), port) as server:
        ask_permission()
        remembered = server.session.snapshot.preferences.camera
        if source is not None:
            server.night.choose(choice_for(source, server.night.webcams))
        elif remembered and remembered.kind != "phone":  # Only the host may open a port for a phone.
            server.night.choose(remembered)
        stay_open(server.url, browser=not no_browser)
    server.session.check_saved()
    print(f"Stopped. The games are saved in {home()}.")
