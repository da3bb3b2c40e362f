"""What the host has chosen, remembered from one evening to the next."""

from typing import Annotated, Literal

from pydantic import Field

from nertzcam.record.fields import Strict
from nertzcam.record.rule_sets import RuleSet

MAX_ADDRESS = 1000
MAX_RULE_SETS = 30


class CameraChoice(Strict):
    """Which camera to use. `address` is a webcam's name, a stream's address or a file's path."""

    kind: Literal["webcam", "stream", "phone", "file", "demo"]
    address: Annotated[str, Field(max_length=MAX_ADDRESS)] = ""


class Options(Strict):
    referee: bool = True
    """When this is off, the camera only films, and people count their own cards."""
    hold_flags: bool = False
    """Show flags only once the hand has ended."""
    speak: bool = False
    save_video: bool = True
    video_gigabytes: Annotated[float, Field(gt=0, le=10_000)] = 10


class Preferences(Strict):
    camera: CameraChoice | None = None
    stream: Annotated[str, Field(max_length=MAX_ADDRESS)] = ""
    """The last network camera's address, which is kept while another camera or none is chosen."""
    options: Options = Options()
    game: str | None = None
    """The game that was on the table last. Its time could not say so, since the clock may be put back."""
    house_rules: Annotated[tuple[RuleSet, ...], Field(max_length=MAX_RULE_SETS)] = ()
