// What only a recording has: an analysis that takes time, and seats and rules that no one has set up.

import { command, send } from "../api.js";
import { ask, confirmDelete } from "../dialog.js";
import { h } from "../dom.js";
import { button, notice, panel } from "../parts/common.js";
import { SeatPicker } from "../parts/people.js";
import { RulesField } from "../parts/rules.js";
import { seating } from "../parts/seats.js";
import { chooser, uploadProgress } from "./upload.js";

const STATES = {
  watching: "Analysing. You can look and rule meanwhile.",
  waiting: "The analysis waits while a hand is played live.",
  queued: "The analysis goes on once another video is done.",
  copying: "Making a copy that is quick to jump in.",
  stopped: "The analysis is not finished.",
};

export function recordingState(viewer) {
  const { recording } = viewer.review;
  if (!recording) return null;
  const { state, share, fault } = recording.progress;
  const path = `games/${viewer.id}/review/analysis`;
  const inTheMiddle = () => markSeat(viewer, { x: viewer.segment.size[0] / 2, y: viewer.segment.size[1] / 2 });
  const [label, act] =
    state === "stopped" || state === "queued"
      ? [state === "queued" ? "This one first" : "Analyse", () => send("PUT", path, { t: viewer.player.t })]
      : ["Stop", () => send("DELETE", path)];
  return [
    uploadProgress(),
    state !== "done" &&
      h(
        "div.progress",
        { key: "analysis" },
        h("span", {}, STATES[state]),
        h("progress", { value: share, "aria-label": "Analysis" }),
        viewer.isHost && button(label, act, { class: "small" }),
      ),
    [fault, ...recording.troubles].filter(Boolean).map((text) => notice("warning", text)),
    viewer.marking &&
      notice(
        "info",
        h(
          "div.row",
          {},
          "Tap the middle of the player's row of cards.",
          button("Just pick a player…", inTheMiddle, { class: "small" }),
        ),
      ),
  ];
}

export function recordingTools(viewer) {
  if (!viewer.isHost || !viewer.review.recording) return null;
  const { game, id } = viewer;
  const onchange = async ({ target }) => {
    if (!(await command(game, "choose_recording_rules", { name: target.value }))) target.value = game.rules.name;
  };
  const remove = async () => {
    location.hash = "#/recordings";
    return command(game, "delete_game");
  };
  const warning = "Its scores and rulings go for good. Your own video file is not touched.";
  return panel(
    "This recording",
    h("div.row", {}, h(RulesField, { game, onchange })),
    h(
      "div.row",
      {},
      seatButton(viewer),
      chooser("Add files…", id),
      button("Delete…", () => confirmDelete("Delete this review?", warning, remove)),
    ),
  );
}

function seatButton(viewer) {
  const toggle = () => {
    viewer.change({ marking: !viewer.marking });
    document.querySelector(".video-panel")?.scrollIntoView({ block: "nearest" });
  };
  return button("Mark a seat", toggle, { "aria-pressed": `${viewer.marking}`, disabled: !viewer.segment });
}

export function markSeat(viewer, { x, y }) {
  const at = [x, y].map((value, axis) => Math.round(Math.min(Math.max(value, 0), viewer.segment.size[axis])));
  viewer.change({ marking: false });
  ask({
    title: "Who sits here?",
    body: h(SeatPicker, { game: viewer.game }),
    submit: seating(viewer.game, "add_seat", { at }),
  });
}
