"""`nertzcam demo`: film a short game, and score it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from nertzcam.commands.options import AsJson, Force, OverlayFile
from nertzcam.commands.outputs import check_outputs
from nertzcam.commands.score import score


def demo(as_json: AsJson = False, overlay: OverlayFile = None, force: Force = False) -> None:
    """Render a short game in which one player cheats, and score it from its pictures and sound alone."""
    from nertz_datasets.film.demo import film_demo
    from nertzcam.output.progress import progress

    check_outputs([overlay], force)
    with TemporaryDirectory(prefix="nertzcam-") as folder:
        video = Path(folder, "demo.mp4")
        with progress("Filming two bots") as filmed:
            film_demo(video, filmed)
        score([video], as_json=as_json, overlay=overlay, force=force)
