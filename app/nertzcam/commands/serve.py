"""`nertzcam serve`, which is also what bare `nertzcam` runs: referee a game live."""

from typing import TYPE_CHECKING, Annotated

import typer

from nertzcam.household.home import home

if TYPE_CHECKING:
    from nertzcam.live.night import GameNight


def serve(
    source: Annotated[
        str | None,
        typer.Option(
            metavar="CAMERA_OR_FILE", help="A webcam's name or number, an RTSP or MJPEG address, or a video file."
        ),
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8765, or any that is free.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
) -> None:
    """Referee a game live, with a scoreboard in the browser. This is what `nertzcam` alone does."""
    from nertzcam.live.capture.sources.webcam import ask_permission
    from nertzcam.server.serving import serving, stay_open

    with serving(home(), port) as server:
        ask_permission()
        _start_camera(server.night, source)
        stay_open(server.url, browser=not no_browser)
    server.session.check_saved()
    print(f"Stopped. The games are saved in {home()}.")


def _start_camera(night: "GameNight", source: str | None) -> None:
    from nertzcam.live.capture.choosing import choice_for

    remembered = night.session.snapshot.preferences.camera
    if source is not None:
        night.choose(choice_for(source, night.webcams))
    elif remembered and remembered.kind != "phone":  # Only the host may open a port for a phone.
        night.choose(remembered)
