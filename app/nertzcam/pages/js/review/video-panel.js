// The picture: zoomed, turned and labelled, with the controls under it.

import { h } from "../dom.js";
import { button, notice } from "../parts/common.js";
import { label } from "./labels.js";
import { markSeat } from "./recording.js";
import { clock } from "./time.js";

const SPEEDS = { "¼×": 0.25, "½×": 0.5, "1×": 1 };
const ZOOM = 1.5;
const LEAST_SPAN = 60;

export function videoPanel(viewer) {
  const { player, focus, segment } = viewer;
  if (!segment) return notice("info", "There is no video of this hand. Its plays can still be looked at and ruled on.");
  const tool = (label, name, onclick, props) => button(label, onclick, { "aria-label": name, title: name, ...props });
  const pressed = (on) => ({ "aria-pressed": `${Boolean(on)}` });
  const speed = ([label, value]) => h("option", { value, selected: value === player.speed }, label);
  return h(
    "div.video-panel",
    {},
    h("canvas.picture", {
      role: "img",
      "aria-label": "The video",
      "data-t": player.picture ? `${player.t}` : null,
      "data-portrait": segment.size[1] > segment.size[0],
      "data-held": Boolean(focus),
      "data-marking": viewer.marking,
      onpointermove: (event) => event.buttons && drag(viewer, event),
      onclick: (event) => viewer.marking && markSeat(viewer, pointAt(viewer, event)),
      ondblclick: (event) => zoom(viewer, ZOOM * ZOOM, pointAt(viewer, event)),
    }),
    player.trouble && notice("warning", player.trouble),
    h(
      "div.row.apart.transport",
      {},
      h(
        "div.row",
        {},
        tool("‹", "Back a frame", () => player.step(-1)),
        button(player.playing ? "Pause" : "Play", () => togglePlay(viewer), { class: "primary", key: "play" }),
        tool("›", "On a frame", () => player.step(1)),
        h(
          "select",
          { "aria-label": "Speed", onchange: (event) => player.setSpeed(Number(event.target.value)) },
          Object.entries(SPEEDS).map(speed),
        ),
        button("Loop", () => viewer.toggleLoop(), pressed(player.loop)),
        h("output.time", { "aria-live": "off" }, clock(viewer, player.t, 2)),
      ),
      h(
        "div.row",
        {},
        tool("−", "Zoom out", () => zoom(viewer, 1 / ZOOM)),
        tool("+", "Zoom in", () => zoom(viewer, ZOOM)),
        tool("↻", "Turn", () => viewer.change({ focus: { ...viewOf(viewer), turn: viewOf(viewer).turn + 90 } })),
        button("Whole", () => viewer.change({ focus: null }), { disabled: !focus }),
        button("Labels", () => viewer.change({ overlays: !viewer.overlays }), pressed(viewer.overlays)),
      ),
    ),
  );
}

export function togglePlay(viewer) {
  if (viewer.player.playing) viewer.player.pause();
  else viewer.player.play();
  viewer.redraw();
}

export function paint(viewer) {
  const canvas = canvasOf();
  const { player, segment } = viewer;
  if (!canvas || !segment) return;
  const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  [canvas.width, canvas.height] = size;
  const toCanvas = transform(viewer, size);
  player.width = Math.min(Math.max(Math.ceil((segment.size[0] * size[0]) / viewOf(viewer).span), 16), 8192);
  if (!player.picture) return;
  const pen = canvas.getContext("2d");
  pen.setTransform(toCanvas);
  pen.drawImage(player.picture, 0, 0, ...segment.size);
  pen.resetTransform();
  if (viewer.overlays) label(viewer, pen, ([x, y]) => toCanvas.transformPoint({ x, y }));
}

function canvasOf() {
  return document.querySelector("canvas.picture");
}

function viewOf({ focus, segment }) {
  const [width, height] = segment.size;
  const { clientWidth, clientHeight } = canvasOf();
  const span = Math.max(width, (height * clientWidth) / clientHeight);
  return focus ?? { x: width / 2, y: height / 2, span, turn: 0 };
}

function transform(viewer, [width, height]) {
  const { x, y, span, turn } = viewOf(viewer);
  return new DOMMatrix()
    .translate(width / 2, height / 2)
    .rotate(turn)
    .scale(width / span)
    .translate(-x, -y);
}

function pointAt(viewer, { target, offsetX: x, offsetY: y }) {
  return transform(viewer, [target.clientWidth, target.clientHeight]).inverse().transformPoint({ x, y });
}

function zoom(viewer, factor, { x, y } = viewOf(viewer)) {
  const whole = viewOf({ segment: viewer.segment });
  const { span, turn } = viewOf(viewer);
  const focus = { x, y, span: Math.min(Math.max(span / factor, LEAST_SPAN), 2 * whole.span), turn };
  viewer.change({ focus: focus.span >= whole.span && turn % 360 === 0 ? null : focus });
}

function drag(viewer, event) {
  const { focus } = viewer;
  if (!focus) return;
  const { target, offsetX, offsetY, movementX, movementY } = event;
  const from = pointAt(viewer, { target, offsetX: offsetX - movementX, offsetY: offsetY - movementY });
  const to = pointAt(viewer, event);
  viewer.focus = { ...focus, x: focus.x + from.x - to.x, y: focus.y + from.y - to.y };
  paint(viewer);
}
