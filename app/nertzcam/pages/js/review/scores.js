// The scores of the hand under review, and how each adds up.

import { h } from "../dom.js";
import { button, colour, seatName } from "../parts/common.js";
import { correctHand } from "../parts/counts.js";
import { sum } from "../parts/scoreboard.js";
import { typedMark } from "../parts/seat-count.js";
import { correctSeat } from "../parts/seats.js";
import { number, signed, withDoubt } from "../words.js";
import { row } from "./moments.js";

export function scores(viewer) {
  const { game, scored } = viewer;
  if (!scored) return null;
  const tile = (own) => {
    const { seat, score, sure } = own;
    const open = viewer.sumOf === seat && !viewer.selected;
    const { total, sure: totalSure, name } = game.seats[seat];
    const shown = scored.stage === "playing" ? "…" : withDoubt(signed(score), sure);
    return button(
      [
        seatName(game.seats[seat]),
        h("strong", {}, shown),
        typedMark(scored, own),
        h("small", {}, `total ${withDoubt(number(total), totalSure)}`),
      ],
      () => viewer.change({ sumOf: open ? null : seat, key: null }),
      { key: seat, class: `score ${colour(seat)}`, "aria-expanded": `${open}`, title: `How ${name}'s score adds up` },
    );
  };
  return h("section.hand-scores", { "aria-label": "Scores", "data-counted": scored.counted }, scored.scores.map(tile));
}

/** How one seat's score adds up, with the plays that made it. */
export function breakdown(viewer, seat) {
  const { game, scored, moments } = viewer;
  const score = scored?.scores.find((each) => each.seat === seat);
  if (!score) return null;
  const own = moments.filter((moment) => moment.seat === seat);
  const made = [
    ...own.filter(({ kind }) => kind === "flag"),
    ...own.filter(({ kind, play }) => kind === "play" && play.points),
  ];
  const dealt = number(score.nertz_pile * game.rules.nertz_card + 0);
  return h(
    "section.panel.stack",
    { key: "breakdown", "aria-label": "How the score adds up" },
    h(
      "div.row.apart",
      {},
      h("h2", {}, seatName(game.seats[seat])),
      viewer.canChange &&
        h(
          "div.row",
          {},
          button("Player…", () => correctSeat(game, game.seats[seat]), { class: "small" }),
          button("Edit…", () => correctHand(game, scored, seat), { class: "small" }),
        ),
    ),
    sum(game, score),
    h(
      "small.muted",
      {},
      score.rests_on === "typed"
        ? "Someone counted these cards, so the plays may not add up to them."
        : `The deal starts at ${dealt}, and these plays add to it.`,
    ),
    h(
      "div.list",
      {},
      made.map((moment) => row(viewer, moment)),
    ),
  );
}
