"""Reading a text file as people really save and type it."""

import os
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from nertz_engine.errors import InputError, quoted

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")

# What word processors and phones put in place of plain quotes, hyphens and spaces, and what they add unseen.
LOOK_ALIKES = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\x1a", "")
)


def read_text(path: str | os.PathLike[str], max_bytes: int, code_pages: Collection[str] = ("cp1252",)) -> str:
    import chardet  # Imported here, since most programs that use the engine read no file.

    name = quoted(path, limit=200)
    try:
        with Path(path).open("rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name} ({cause}): check the path.") from None
    if len(data) > max_bytes:
        raise InputError(
            f"{name} is larger than the limit of {max_bytes // 1000:,} kB: check that it is the right file."
        )
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=(*_UNICODE, *code_pages))["encoding"]
    with suppress(UnicodeDecodeError):
        if encoding and "\0" not in (text := data.decode(encoding)):
            return text
    raise InputError(f"{name} is not plain text: save it as a text file, in UTF-8.")


def lines_of(text: str) -> list[str]:
    """Split as an editor would; `str.splitlines` breaks at more characters, and its line numbers would not match."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def suggest(typed: str, known: Collection[str]) -> str:
    """The remedy for a word that is not one of `known`: the nearest, or else the list."""
    if nearest := get_close_matches(typed[:40].lower(), known, n=1):
        return f"did you mean {nearest[0]}?"
    return f"use one of {', '.join(known)}."
