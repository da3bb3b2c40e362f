// The camera's picture, with what is recognised in it.

import { h } from "../dom.js";
import { button, notice } from "./common.js";
import { livePicture } from "./pictures.js";
import { editSeat } from "./seats.js";
import { cardName, rowName } from "./table.js";

const GENTLE = ["no_cards", "no_picture", "silent"];

export function picture(live, { detections, seats }) {
  const { url } = livePicture("camera/picture", 200);
  const [width, height] = live.camera.size;
  const rows = live.checking ? seats : live.table.seats;
  const pin = ({ seat, at }) =>
    live.game.seats[seat] &&
    h(
      "foreignObject",
      { key: seat, ...inward(at, [width, height]), width: 1, height: 1 },
      seatButton(live, live.game.seats[seat]),
    );
  return h(
    "div.picture",
    {},
    h(
      "svg",
      {
        viewBox: `0 0 ${width} ${height}`,
        role: "img",
        "aria-label": `The camera's picture, with ${detections.length} cards found`,
      },
      url && h("image", { href: url, width, height }),
      detections.map((found) => outline(found, !live.checking)),
    ),
    h("svg.pins", {}, rows.map(pin)),
  );
}

/** The part of the picture that shows a card's back, from its corners. */
export function cardBack({ camera }, corners) {
  if (!corners || !camera.size) return null;
  const { url } = livePicture("camera/picture", 200);
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const sides = corners.map((corner) => corner[axis]);
    return [Math.min(...sides), Math.max(...sides) - Math.min(...sides)];
  });
  return h(
    "svg.back",
    { viewBox: [left, top, width, height].join(" "), role: "img", "aria-label": "The back of this deck" },
    url && h("image", { href: url, width: camera.size[0], height: camera.size[1] }),
  );
}

function seatButton(live, seat) {
  return button(rowName(live.game, seat), () => editSeat(live, seat), { class: "pin", disabled: seat.guessed });
}

/** A name goes a little towards the middle from its row, so as not to hide the cards. */
function inward(at, size) {
  const [x, y] = at.map((pixels, axis) => `${50 + 0.55 * ((100 * pixels) / size[axis] - 50)}%`);
  return { x, y };
}

/** The cards of a ribbon lie too close together to be named on the picture. */
function outline({ corners, face_up, card }, isNamed) {
  const [x, y] = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
  const size = Math.hypot(corners[1][0] - corners[0][0], corners[1][1] - corners[0][1]);
  return h(
    "g.detection",
    { class: face_up && !card && "unread" },
    h("polygon", { points: corners.join(" ") }),
    face_up &&
      isNamed &&
      h("text", { x, y, "font-size": size / 2.6, "stroke-width": size / 10 }, card ? cardName(card) : "?"),
  );
}

/** `verdicts` are those of the seats, which say more than that the picture is good. */
export function adviceList(advice, verdicts = []) {
  const notices = advice.map(({ kind, text }) => notice(GENTLE.includes(kind) ? "info" : "warning", text));
  const isGood = verdicts.length === 0 && advice.every(({ kind }) => kind === "silent");
  const good = isGood && notice("good", "The picture looks good.");
  return h("div.stack.tight", { role: "status" }, good, verdicts, notices);
}
