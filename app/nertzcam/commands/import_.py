"""`nertzcam import`: merge another laptop's history, or a score sheet, into this one's."""

from pathlib import Path
from typing import Annotated

import typer

from nertzcam.household.home import home


def import_(
    file: Annotated[Path, typer.Argument(help="A zip from `nertzcam export`, or a CSV score sheet.", readable=False)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be imported, and store none.")] = False,
) -> None:
    """Add the games and players in a file to those here. A game that is here already is brought up to date."""
    from nertzcam.session import Session
    from nertzcam.session.history import import_file

    with Session(home()) as session:
        imported = import_file(session, file, str(file), dry_run)
    print(*imported.lines(), imported.summary(dry_run), sep="\n")
