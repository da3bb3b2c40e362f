// How the game has gone so far.

import { h } from "../dom.js";
import { scoredSeats } from "../live.js";
import { number, signed, withDoubt } from "../words.js";
import { chart } from "./chart.js";
import { button, panel, seatName } from "./common.js";
import { correctHand } from "./counts.js";
import { isFlagged } from "./flags.js";
import { typedMark } from "./seat-count.js";
import { eveningSummary } from "./summary.js";

const MARKS = { warm_up: "warm-up", void: "void" };

/** The summary, the chart, the sheet and the highlights, for those that have anything to show. `aside` goes with the last. */
export function scorePanels(game, aside, mayEdit = true) {
  const ended = game.hands.filter((hand) => hand.stage !== "playing");
  const feats = ended.filter((hand) => hand.counted).flatMap((hand) => hand.highlights.map(({ text }) => [hand, text]));
  const highlights = [...feats, ...bestHand(game)].map(([hand, text]) =>
    h("li", {}, h("b", {}, `Hand ${hand.number}`), text),
  );
  return [
    eveningSummary(game),
    ended.some((hand) => hand.counted) && panel("Running totals", chart(game)),
    ended.length > 0 && panel("Score sheet", sheet(game, ended, mayEdit)),
    h("div.stack", {}, aside, highlights.length > 0 && panel("Highlights", h("ul.highlights", {}, highlights))),
  ];
}

function bestHand(game) {
  const all = game.hands
    .filter((hand) => hand.counted)
    .flatMap((hand) => hand.scores.map((score) => ({ hand, ...score })));
  const [best] = all.sort((a, b) => b.score - a.score);
  if (!best?.sure || best.score <= 0 || game.hands.length < 2 || isFlagged(best.hand, best.seat)) return [];
  return [[best.hand, `${game.seats[best.seat].name} had the best hand, with ${best.score}.`]];
}

function sheet(game, hands, mayEdit) {
  const seats = scoredSeats(game);
  const cell = (hand, { seat }) => {
    const score = hand.scores.find((each) => each.seat === seat);
    const called = hand.callers.includes(seat) && h("abbr", { title: "Called Nertz" }, "N");
    const href = `#/review/${game.id}/${hand.number}/seat-${seat}`;
    return h(
      "td",
      {},
      called,
      score ? h("a.score", { href }, score.blank ? "…" : withDoubt(signed(score.score), score.sure)) : "–",
      score && typedMark(hand, score),
    );
  };
  const row = (hand) => {
    const mark = hand.stage === "cut" && hand.mark === "void" ? "cut short" : MARKS[hand.mark];
    const edit = { class: "edit small", "aria-label": `Edit hand ${hand.number}` };
    return h(
      "tr",
      { key: hand.number, class: !hand.counted && "uncounted" },
      h("th", { scope: "row" }, hand.number, !hand.counted && h("small", {}, ` ${mark ?? "after the win"}`)),
      seats.map((seat) => cell(hand, seat)),
      h("td", {}, mayEdit && button(h("span", {}, "Edit"), () => correctHand(game, hand), edit)),
    );
  };
  const headStarts =
    seats.some((seat) => seat.head_start) &&
    h(
      "tr",
      {},
      h("th", { scope: "row" }, "Head start"),
      seats.map((seat) => h("td", {}, seat.head_start || "–")),
      h("td"),
    );
  const totals = seats.map((seat) => h("td", {}, withDoubt(number(seat.total), seat.sure)));
  return h(
    "div.scrolls",
    {},
    h(
      "table.sheet",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("th", {}, "Hand"),
          seats.map((seat) => h("th", {}, seatName(seat))),
          h("td"),
        ),
      ),
      h("tbody", {}, headStarts, hands.map(row)),
      h("tfoot", {}, h("tr", {}, h("th", { scope: "row" }, "Total"), totals, h("td"))),
    ),
  );
}
