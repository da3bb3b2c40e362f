// The hand from left to right with a lane for each seat.

import { h } from "../dom.js";
import { button, colour, seatName } from "../parts/common.js";
import { filtered, SIGNS, seatsOf } from "./moments.js";

const MARGIN_SECONDS = 3;
const REACH_PIXELS = 14;

export function timeline(viewer) {
  const { segments, player, game, scored } = viewer;
  const shown = filtered(viewer);
  const whole = segments.length > 0 && [segments[0].start, segments.at(-1).end];
  const [start, end] = scored?.span ?? [];
  // Where the video is little more than the hand, the lanes line up with the slider.
  const isMostOfIt = whole && scored && whole[1] - whole[0] < end - start + 60 && end <= whole[1] + 1;
  const [from, to] = scored?.watched && !isMostOfIt ? [start - MARGIN_SECONDS, end + MARGIN_SECONDS] : whole || [0, 1];
  const lane = ({ seat }) => [
    h("div.lane-name", { key: seat }, seatName(game.seats[seat])),
    track(
      viewer,
      seat,
      from,
      to,
      shown.filter((moment) => seatsOf(moment).includes(seat)),
    ),
  ];
  const slider = whole && {
    type: "range",
    "aria-label": "Position",
    min: whole[0],
    max: whole[1],
    step: "any",
    value: player.targetTime,
    oninput: (event) => viewer.seek(Number(event.target.value)),
  };
  return h(
    "section.timeline",
    { "aria-label": "Timeline" },
    slider && [h("div.lane-name.muted", {}, "Video"), h("input", slider)],
    scored?.scores.map(lane),
    shown.length < viewer.moments.length &&
      button("Filtered: show all", () => viewer.change({ filter: {} }), { class: "small" }),
  );
}

function track(viewer, seat, from, to, moments) {
  const x = (t) => `${(100 * (Math.min(Math.max(t, from), to) - from)) / (to - from || 1)}%`;
  const onclick = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const perPixel = (to - from) / box.width;
    const t = from + (event.clientX - box.left) * perPixel;
    // A dispute wins over the play that lies under it.
    const cost = (moment) => Math.abs(moment.t - t) / perPixel - (moment.kind === "play" ? 0 : REACH_PIXELS / 2);
    const [nearest] = moments.filter((moment) => cost(moment) < REACH_PIXELS).sort((a, b) => cost(a) - cost(b));
    if (nearest) viewer.select(nearest);
    else viewer.seek(t);
  };
  const mark = ({ key, kind, t, title }) =>
    kind === "play"
      ? h("circle.play", { key, cx: x(t), cy: "50%", r: key === viewer.key ? 7 : 3.5 }, h("title", {}, title))
      : h(
          "svg.dispute",
          { key, x: x(t), y: "50%", "data-kind": kind, "data-selected": key === viewer.key },
          h("title", {}, title),
          h("circle", { r: 10 }),
          h("text", {}, SIGNS[kind]),
        );
  const playhead = x(viewer.player.targetTime);
  return h(
    "svg.lane",
    { key: seat, class: colour(seat), "aria-hidden": "true", onclick },
    h("line.playhead", { x1: playhead, x2: playhead, y1: 0, y2: "100%" }),
    moments.filter(({ kind }) => kind === "play").map(mark),
    moments.filter(({ kind }) => kind !== "play").map(mark),
  );
}
