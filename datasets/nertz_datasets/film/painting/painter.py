"""Paint any moment of a staged game."""

import cmath
import math
from dataclasses import replace

import cv2
import numpy as np

from nertz_datasets.art import Art
from nertz_datasets.art.arms import ARM_MM
from nertz_datasets.film.painting import raised
from nertz_datasets.film.painting.aim import Aim
from nertz_datasets.film.painting.canvas import Canvas, card_sprite
from nertz_datasets.film.painting.decks import choose_decks
from nertz_datasets.film.painting.lens import Lens
from nertz_datasets.film.painting.look import FilmLook
from nertz_datasets.film.painting.props import ARM_SCALE, make_figure, paint_room, quad
from nertz_datasets.film.staging.moment import HEAD_RADIUS, SHOULDERS_MM, Arm, PlacedCard, UpperBody
from nertz_datasets.film.staging.motion import TablePose
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.paint import Image, Points, Shadow, paste

_HELD_CARDS_SEEN = 4
_ROOM_MARGIN = 0.15
"""The extra room that is painted for a camera that will drift or be twisted, as a share of the picture's width."""
_DRIFT_STEP_SECONDS = 2.0
"""Repainting every card is slow, so a drift is followed in steps, and the finished picture is moved by the rest."""


class Painter:
    """Renders the frames of one film. It is quickest when asked for times in order."""

    def __init__(self, stage: StagedGame, look: FilmLook, art: Art) -> None:
        # Each has its own random numbers, so that a change to one part of the look leaves the others as they were.
        for_aim, for_lens, for_room, for_decks, for_people, for_shadows = np.random.default_rng(look.seed).spawn(6)
        self.aim = Aim(stage, look, for_aim)
        self._stage, self._look = stage, look
        self._margin = round(look.size[0] * _ROOM_MARGIN) if look.drift_mm or look.twist_degrees else 0
        wider = replace(look, size=(look.size[0] + 2 * self._margin, look.size[1] + 2 * self._margin))
        self._to_room = np.array([[1, 0, self._margin], [0, 1, self._margin], [0, 0, 1]])
        self._room = paint_room(art, stage.layout, wider, self._to_room @ self.aim.view, self.aim.px_per_mm, for_room)
        self._decks = choose_decks(art, len(stage.layout.mats), look, for_decks)
        self._figures = [make_figure(art, for_people) for _ in stage.at(0).bodies]
        self._cast = cmath.rect(self.aim.px_per_mm, for_shadows.uniform(0, math.tau))
        self._darkness = for_shadows.uniform(0.25, 0.4) + 0.15 * look.harsh_light
        self._lamp = raised.Lamp(look.shadows, for_shadows)
        self._canvas = self._new_canvas(np.eye(3))
        self._lens = Lens(look, stage.seconds, for_lens)
        if look.auto_exposure:
            self._lens.meter(self._paint_moment((stage.hands[0].record.start + stage.hands[0].end) / 2))

    def paint(self, t: float) -> Image:
        """The frame at that time, in planar YUV 4:2:0."""
        drifted = self.aim.drifted(round(t / _DRIFT_STEP_SECONDS) * _DRIFT_STEP_SECONDS)
        moved = drifted @ self.aim.knocked(t)
        if not np.allclose(moved @ self.aim.view, self._canvas.view):
            self._canvas = self._new_canvas(moved)
        picture = self._paint_moment(t)
        if self._look.drift_mm:
            rest = self.aim.drifted(t) @ np.linalg.inv(drifted)
            picture = cv2.warpAffine(picture, rest[:2], self._look.size, borderMode=cv2.BORDER_REPLICATE)
        return self._lens.expose(picture, t)

    def _new_canvas(self, moved: Points) -> Canvas:
        from_room = moved @ np.linalg.inv(self._to_room)
        room = cv2.warpAffine(self._room, from_room[:2], self._look.size, borderMode=cv2.BORDER_REFLECT)
        return Canvas(room, self._decks, moved @ self.aim.view, self._shadow(0.5))

    def _paint_moment(self, t: float) -> Image:
        moment, view = self._stage.at(t), self._canvas.view
        picture = self._canvas.show(moment.piles)
        for card in moment.moving:
            self._paint_card(picture, card, 0j, self._shadow(0.8))
        if self._look.shadows:
            self._lamp.shade(picture, moment, view)
        for arm, earlier in zip(moment.arms, self._stage.at(t - self._look.shutter_seconds).arms, strict=True):
            self._paint_arm(picture, arm, moment.bodies[arm.player], arm.pose.local(earlier.pose).at)
        if self.aim.viewpoint:
            raised.paint_bodies(picture, moment, self._figures, self.aim.viewpoint, view)
        else:
            for body in moment.bodies:
                self._paint_flat_body(picture, body)
        return picture

    def _paint_card(self, picture: Image, card: PlacedCard, motion: complex, shadow: Shadow) -> None:
        sprite, corners = card_sprite(card, self._decks, self._canvas.view)
        paste(picture, _blurred(sprite, motion * len(sprite) / self._decks[card.owner].size_mm[1]), corners, shadow)

    def _paint_arm(self, picture: Image, arm: Arm, body: UpperBody, motion: complex) -> None:
        """`motion` is how far it moves while the shutter is open, in its own frame."""
        for number, card in enumerate(arm.holds[-_HELD_CARDS_SEEN:]):
            shadow = self._shadow(0.5 if number else 5)
            self._paint_card(picture, card._replace(pose=arm.pose.place(card.pose)), motion, shadow)
        figure = self._figures[arm.player]
        if self.aim.viewpoint:
            sprite, corners = raised.forearm(arm, body, figure, self.aim.viewpoint, self._canvas.view)
        else:
            length = abs(arm.shoulder - arm.pose.at)
            sprite = (figure.left_arm if arm.is_left else figure.right_arm)[: round(length / ARM_SCALE)]
            middle = TablePose((arm.pose.at + arm.shoulder) / 2, cmath.phase(arm.shoulder - arm.pose.at) - math.pi / 2)
            corners = self._quad(middle, (ARM_MM[0] * ARM_SCALE, length))
        paste(picture, _blurred(sprite, motion), corners, self._shadow(10))

    def _paint_flat_body(self, picture: Image, body: UpperBody) -> None:
        figure, shadow = self._figures[body.player], self._shadow(20)
        if body.lean > SHOULDERS_MM[1] / 4:
            back = self._quad(body.pose.place(TablePose(body.lean * 0.7j)), (0.9 * SHOULDERS_MM[0], 2 * body.lean))
            paste(picture, figure.shoulders, back, shadow)
        paste(picture, figure.shoulders, self._quad(body.pose, SHOULDERS_MM), shadow)
        head = self._quad(TablePose(body.head, body.pose.angle), (1.85 * HEAD_RADIUS, 2.15 * HEAD_RADIUS))
        paste(picture, figure.head, head, shadow)

    def _quad(self, pose: TablePose, size_mm: tuple[float, float]) -> Points:
        return quad(pose, size_mm, self._canvas.view)

    def _shadow(self, reach_mm: float) -> Shadow:
        """The higher a thing is held, the further its shadow falls, and the softer."""
        offset = self._cast * reach_mm
        return Shadow((offset.real, offset.imag), max(abs(offset), 1), self._darkness)


def _blurred(sprite: Image, motion_px: complex) -> Image:
    kernel = 1 + int(abs(motion_px.real)), 1 + int(abs(motion_px.imag))
    return sprite if kernel == (1, 1) else cv2.blur(sprite, kernel, borderType=cv2.BORDER_CONSTANT)
