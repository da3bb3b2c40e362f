"""`nertzcam demo`: film a short game, and score it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from nertzcam.commands.outputs import Force, check_outputs
from nertzcam.commands.score import score


def demo(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, in the same form as `score`.")] = False,
    overlay: Annotated[Path | None, typer.Option(help="Also write a video of the game, with what was seen.")] = None,
    force: Force = False,
) -> None:
    """Render a short game in which one player cheats, and score it from its pictures and sound alone."""
    from nertz_datasets.film.demo import film_demo
    from nertzcam.output.progress import progress_bar

    check_outputs([overlay], force)
    with TemporaryDirectory(prefix="nertzcam-") as folder:
        video = Path(folder, "demo.mp4")
        with progress_bar() as bar:
            task = bar.add_task("Filming two bots", total=1)
            film_demo(video, lambda share: bar.update(task, completed=share))
        score([video], as_json=as_json, overlay=overlay, force=force)
