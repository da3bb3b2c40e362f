"""`nertzcam doctor`: check that this computer is ready for game night."""

from typing import Annotated

import typer

from nertz_engine import InputError
from nertzcam.household.home import home


def doctor(
    source: Annotated[
        str | None, typer.Option(metavar="CAMERA_OR_FILE", help="Check this, in place of the webcams.")
    ] = None,
) -> None:
    """Check the camera, the microphone, the speed and the disk."""
    from nertzcam.live.advice.checkup import check_up
    from nertzcam.live.capture.sources.webcam import Webcams, ask_permission

    ask_permission()
    failed = []
    for finding in check_up(home(), Webcams(), source):
        print(f"{finding.verdict:<5} {finding.subject:<11} {finding.text}", flush=True)
        if finding.verdict == "FIX":
            failed.append(finding.subject.lower())
    if failed:
        raise InputError(f"Not ready: see above for what to fix about the {' and the '.join(dict.fromkeys(failed))}.")
