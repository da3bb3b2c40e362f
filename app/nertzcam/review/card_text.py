"""A card in a view, which the pages get by its name, as in "10H"."""

from typing import Annotated

from pydantic import PlainSerializer

from nertz_engine import Card

CardText = Annotated[Card, PlainSerializer(str, return_type=str)]
