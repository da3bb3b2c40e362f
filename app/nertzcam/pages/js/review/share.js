// What can be sent to people who were not at the table.

import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { button, menu, panel } from "../parts/common.js";
import { download, making, save } from "../parts/download.js";

export function sharing(viewer) {
  const { segments, player, game, isHost } = viewer;
  const isAccused = game.hands.some((hand) => hand.questions.some(({ topic }) => topic === "ruling"));
  return panel(
    "Share",
    h(
      "div.row",
      {},
      segments.length > 0 && download("Clip of this frame", viewer.path("clip", { t: player.t })),
      game.hands.length > 0 && download("Report of the game", viewer.path("report")),
      isAccused && download("Report with open accusations", viewer.path("report", { accusations: true })),
      isHost && segments.length > 0 && forDevelopers(viewer),
    ),
    making.has("truth") &&
      h(
        "div.progress",
        {},
        h("span", {}, "Exporting the hand"),
        h("progress", { value: making.get("truth"), "aria-label": "Export" }),
      ),
  );
}

function forDevelopers(viewer) {
  const { recording } = viewer.review;
  const tools = [
    viewer.scored?.watched && button("Test the referee…", () => exportTruth(viewer), { disabled: making.has("truth") }),
    !recording && button("Save for a bug report…", () => saveBundle(viewer)),
  ].filter(Boolean);
  return tools.length > 0 && menu("For developers", tools);
}

function saveBundle(viewer) {
  const text =
    "You get one file with what the camera saw of this hand, your corrections, and this laptop's versions. It names " +
    "no one, and is sent nowhere. It is of most use once the counts are right and each flag has been ruled on.";
  ask({
    title: "Save this hand for a bug report",
    body: [
      h("p", {}, text),
      h("label.toggle", {}, h("input", { type: "checkbox", name: "video" }), "Add the video, with our voices"),
    ],
    submit: (form) => save("bundle", viewer.path("bundle", { video: form.has("video") })),
  });
}

function exportTruth(viewer) {
  const text =
    "You get this hand's video and a list of what happened in it, on which “nertzcam evaluate” measures the referee. " +
    "It takes about as long as the hand did.";
  ask({
    title: "Test the referee on this hand",
    action: "Export",
    body: [
      h("p", {}, text),
      h("label.toggle", {}, h("input", { type: "checkbox", required: true }), "We have checked its plays and counts"),
    ],
    submit() {
      // The dialog closes at once, and the page shows how far the export has got.
      save("truth", viewer.path("truth"));
      return true;
    },
  });
}
