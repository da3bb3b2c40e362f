// One moment's evidence, and what can be done about it.

import { address } from "../api.js";
import { h } from "../dom.js";
import { button, notice, seatName } from "../parts/common.js";
import { correctHand } from "../parts/counts.js";
import { download } from "../parts/download.js";
import { isAboutCounts } from "../words.js";
import { AtTheCall } from "./at-the-call.js";
import { isNamedInText } from "./moments.js";
import { changePlay } from "./plays.js";
import { raceResult, timeRace } from "./races.js";
import { accuse, dismiss, rule } from "./rulings.js";
import { clock } from "./time.js";

const STILLS = ["Before", "During", "After"];

export function evidence(viewer, moment) {
  const { game, segments } = viewer;
  const { seat, title, text, charge, finish, t, key } = moment;
  const possible = moment.kind === "flag" && charge.status === "open";
  return h(
    "section.panel.stack.evidence",
    { "aria-label": "Evidence", key },
    h(
      "div.row.apart.heading",
      {},
      h(
        "h2",
        {},
        seat !== null && !finish && !isNamedInText(moment) && [seatName(game.seats[seat]), ": "],
        title,
        possible && "?",
      ),
      button("✕", () => viewer.change({ key: null, timing: null }), { class: "small", "aria-label": "Close" }),
    ),
    text && h(finish ? "p.verdict" : "p", {}, text),
    segments.length > 0 &&
      h(
        "div.stills",
        {},
        moment.stills.map((at, index) => still(viewer, moment, at, STILLS[index])),
      ),
    segments.length > 0 &&
      moment.called !== null &&
      h(AtTheCall, { viewer, moment }, still(viewer, moment, moment.called, "As the call began")),
    charge &&
      h("p.muted", {}, h("b", {}, "The rule. "), charge.rule, charge.status === "open" && ` ${charge.certainty}`),
    charge && charge.status !== "open" && outcome(viewer, moment),
    finish && raceResult(viewer, moment),
    viewer.canChange &&
      h(
        "div.row",
        {},
        viewer.canRule
          ? decisions(viewer, moment)
          : moment.kind === "play" && button("Accuse…", () => accuse(viewer, moment)),
        segments.length > 0 && download("Clip", viewer.path("clip", { t, moment: key })),
      ),
  );
}

function outcome(viewer, { charge }) {
  return notice(
    "good",
    h(
      "div.row",
      {},
      h("b", {}, charge.outcome),
      charge.entry && viewer.canRule && button("Undo", () => viewer.undo(charge.entry), { class: "small" }),
    ),
  );
}

function still(viewer, { focus }, t, label) {
  const show = () => {
    viewer.player.pause();
    viewer.focus = focus;
    viewer.seek(t);
  };
  const src = address(viewer.path("still", { t, ...focus }));
  return button([h("img", { src, alt: "" }), h("small", {}, `${label} · ${clock(viewer, t, 1)}`)], show, {
    class: "bare",
  });
}

function decisions(viewer, moment) {
  const { kind, charge, play, finish } = moment;
  return [
    charge && [
      button(charge.status === "upheld" ? "Add a remedy…" : "Uphold…", () => rule(viewer, moment), {
        class: "primary",
      }),
      charge.status !== "dismissed" && button("Dismiss", () => dismiss(viewer, moment)),
      charge.voters.length > 0 && button("Table vote…", () => rule(viewer, moment, { vote: true })),
    ],
    kind === "play" && [button("Rule…", () => rule(viewer, moment)), button("Accuse…", () => accuse(viewer, moment))],
    play?.id && button("Change play…", () => changePlay(viewer, moment)),
    viewer.segments.length > 0 &&
      !finish &&
      (kind === "call" || (kind === "play" && play.lake_pile !== null)) &&
      button("Photo finish…", () => timeRace(viewer, moment)),
    !charge &&
      ["call", "question"].includes(kind) &&
      button(kind === "call" ? "Change caller…" : "Answer…", () =>
        correctHand(viewer.game, viewer.scored, isAboutCounts(moment.question ?? {}) ? moment.seat : null),
      ),
  ];
}
