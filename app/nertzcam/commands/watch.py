"""`nertzcam watch`: name each card in a video as it is put down."""

import json
from pathlib import Path
from typing import Annotated

import typer

from nertzcam.commands.options import AsJson, Force, OverlayFile
from nertzcam.commands.outputs import check_outputs

FORMAT = 1


def watch(
    video: Annotated[Path, typer.Argument(help="Any video of playing cards.", readable=False)],
    as_json: AsJson = False,
    overlay: OverlayFile = None,
    force: Force = False,
) -> None:
    """Name each card in a video as it is put down or turned up."""
    from nertz_vision.media import Recording
    from nertz_vision.sightings import TableLost
    from nertz_vision.tracking import Arrivals, CardTracker
    from nertzcam.household.decks import open_recognizer
    from nertzcam.output.progress import progress, warn
    from nertzcam.recordings.overlay import draw_arrivals, overlaid
    from nertzcam.recordings.watching import sightings_in

    check_outputs([overlay], force, [video])
    arrivals = Arrivals()
    lost_at = list[float]()
    tracker = CardTracker(arrivals.add)
    with Recording(video) as recording, overlaid(recording, tracker, overlay) as drawing:
        with progress("Watching", recording.duration) as reached:
            for sighting in sightings_in(recording, open_recognizer(), reached):
                tracker.feed(sighting)
                if isinstance(sighting, TableLost):
                    lost_at.append(sighting.t)
                if drawing:
                    drawing.note(sighting)
        tracker.finish()
        if drawing:
            drawing.write(lambda picture, t: draw_arrivals(picture, t, arrivals))
    warn(*recording.warnings)
    if lost_at:
        warn(f"The camera moved at {lost_at[0]:.0f} s and the table was lost, so cards may be missing; keep it still.")
    if as_json:
        listed = [
            {"t": round(t, 2), "card": str(card), "at": list(pixel), "chance": round(chance, 4)}
            for t, card, pixel, chance in arrivals
        ]
        print(json.dumps({"format": FORMAT, "arrivals": listed}))
    else:
        lines = [f"{one.t:7.1f} s  {one.name:4} at {one.pixel[0]}, {one.pixel[1]}" for one in arrivals]
        print("\n".join(lines) or f"No card was put down in {video}.")
