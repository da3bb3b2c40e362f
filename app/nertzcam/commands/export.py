"""`nertzcam export`: all history as one file."""

from pathlib import Path
from typing import Annotated

import typer

from nertz_engine import InputError
from nertzcam.commands.options import Force
from nertzcam.commands.outputs import check_outputs, write_whole
from nertzcam.household.home import home


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="Where to write it. FILE.csv gets only the scores.")],
    force: Force = False,
) -> None:
    """Write every player, game and set of house rules to one file, for another laptop to import."""
    from nertzcam.session import Session
    from nertzcam.session.history import all_history
    from nertzcam.store.files.archive import archive_of
    from nertzcam.store.files.exports import all_hands_csv

    if (suffix := file.suffix.lower()) not in (".zip", ".csv"):
        raise InputError(f"{file} does not say which kind of file to write; end it with .zip or .csv.")
    check_outputs([file], force)
    with Session(home()) as session:
        history = all_history(session)
    write_whole(file, archive_of(history) if suffix == ".zip" else all_hands_csv(history.games).encode())
    print(f"Wrote {len(history.games)} game{'s' * (len(history.games) != 1)} to {file}.")
