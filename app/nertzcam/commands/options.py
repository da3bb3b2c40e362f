"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_RULES = "casual, nna or a house rules file."

Videos = Annotated[
    list[Path], Argument(metavar="VIDEO...", help="A recording, or its several files in order.", readable=False)
]
RulesName = Annotated[str, Option(metavar="NAME|FILE", help=_RULES)]
OtherRules = Annotated[str | None, Option(metavar="NAME|FILE", help=_RULES, show_default="as last time, or casual")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
OverlayFile = Annotated[Path | None, Option(help="Also write a video of what was seen.")]
Force = Annotated[bool, Option("--force", help="Write over a file that is there already.")]
Port = Annotated[int | None, Option(min=0, max=65535, help="By default 8765, or any that is free.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Do not open the page.")]
