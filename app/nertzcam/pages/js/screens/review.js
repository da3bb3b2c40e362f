// A game under review: #/review/GAME/HAND/WHAT/SECONDS, where the last three may be left out.

import { h } from "../dom.js";
import { whoSatWhere } from "../parts/guesses.js";
import { changes, decisionButtons } from "../review/decisions.js";
import { evidence } from "../review/evidence.js";
import { knownTable } from "../review/known.js";
import { disputes, momentList } from "../review/moments.js";
import { stopwatch } from "../review/races.js";
import { recordingState, recordingTools } from "../review/recording.js";
import { breakdown, scores } from "../review/scores.js";
import { sharing } from "../review/share.js";
import { timeline } from "../review/timeline.js";
import { paint, togglePlay, videoPanel } from "../review/video-panel.js";
import { Viewer } from "../review/viewer.js";
import { canChange, canRule } from "../rights.js";
import { when } from "../words.js";

const JUMP_SECONDS = 5;

export const tab = "recordings";
export const refreshMs = 700;

let current = null;

export async function load(live, id, hand, what, time) {
  current ??= { viewer: new Viewer(id, Number(hand) || 1, redraw), begun: false };
  const opened = current;
  const { viewer } = opened;
  Object.assign(viewer, { isHost: live.role === "host", canRule: canRule(live), canChange: canChange(live, { id }) });
  await viewer.refresh();
  if (!opened.begun && opened === current) {
    opened.begun = true;
    viewer.begin(what, time);
  }
  if (opened === current) keepAddress(viewer);
  return viewer;
}

export function view(_live, viewer) {
  requestAnimationFrame(() => paint(viewer));
  return h("div.review", { key: viewer.id }, content(viewer));
}

export function onKey(event) {
  const viewer = current?.begun && current.viewer;
  const taken = event.target.closest("select, dialog, input:not([type=range])") || event.altKey || event.metaKey;
  if (!viewer?.segment || taken) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction && event.shiftKey) viewer.seek(Math.max(viewer.player.targetTime + direction * JUMP_SECONDS, 0));
  else if (direction) viewer.player.step(direction);
  else if (event.code === "Space" && !event.target.closest("button, a")) togglePlay(viewer);
  else return;
  event.preventDefault();
}

/** Keep the address bar up to date, so that a reload or a shared link opens at the same moment. */
function keepAddress({ address, player }) {
  const isStillHere = location.hash.startsWith("#/review/");
  if (isStillHere && !player.playing && location.hash !== address) history.replaceState(history.state, "", address);
}

function redraw({ pictureOnly = false } = {}) {
  if (!current?.begun) return;
  if (!pictureOnly) dispatchEvent(new Event("redraw"));
  paint(current.viewer);
}

/** Where no plays are known, people's own rulings are all there is, so their tools go beside the picture. */
function content(viewer) {
  const tools = [viewer.canChange && decisionButtons(viewer), recordingTools(viewer)];
  const records = [changes(viewer), viewer.canChange && sharing(viewer)];
  const [beside, below] = viewer.moments.some(({ kind }) => kind === "play")
    ? [
        [subject(viewer), knownTable(viewer)],
        [momentList(viewer), h("div.stack", {}, tools, records)],
      ]
    : [[subject(viewer), tools], records];
  return [
    heading(viewer),
    recordingState(viewer),
    viewer.canChange && whoSatWhere(viewer.game),
    h(
      "div.bench",
      {},
      h("div.stack.viewing", {}, videoPanel(viewer), timeline(viewer)),
      h("div.stack.judging", {}, scores(viewer), beside),
    ),
    h("div.panels", {}, below),
  ];
}

function subject(viewer) {
  const { selected, sumOf } = viewer;
  if (viewer.timing) return stopwatch(viewer);
  if (selected) return evidence(viewer, selected);
  return breakdown(viewer, sumOf) ?? disputes(viewer);
}

function heading(viewer) {
  const { game, review } = viewer;
  const option = ({ number, mark }) =>
    h(
      "option",
      { value: number, selected: number === viewer.hand },
      `Hand ${number}`,
      mark !== "counts" && ` (${mark.replace("_", "-")})`,
    );
  const onchange = ({ target }) => {
    viewer.goToHand(Number(target.value));
    target.blur();
  };
  return h(
    "div.row.apart",
    {},
    h(
      "div.row",
      {},
      game.hands.length > 0 &&
        h(
          "select",
          { "aria-label": "Hand", onchange },
          h("option", { selected: !viewer.scored, disabled: true, hidden: true }, "Between hands"),
          game.hands.map(option),
        ),
      h("h1", {}, h("bdi", {}, review.recording?.titles.join(", ") ?? when(game.started))),
    ),
    game.hands.length > 0 && h("a", { href: `#/game/${game.id}` }, game.outcome),
  );
}

addEventListener("hashchange", () => {
  current?.viewer.player.pause();
  current = null;
});
