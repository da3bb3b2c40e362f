// The check of the decks and seats before play, and a verdict for each seat.

import { send } from "../api.js";
import { h } from "../dom.js";
import { currentHand, isNewDeal } from "../live.js";
import { button, notice } from "./common.js";
import { adviceList, cardBack } from "./sight.js";
import { cardName, rowName } from "./table.js";

export function tableCheck(live, { seats, advice }) {
  const mayStart = currentHand(live.game)?.stage !== "playing" && !isNewDeal(live);
  const start = button("Check the table", () => send("PUT", "decks/check"), { class: "primary" });
  return [
    live.checking
      ? h(
          "p",
          {},
          h("b", {}, "Everyone: spread 13 cards face up in a line, "),
          "where you will deal, with each corner showing. Leave the rest of your deck face down behind them.",
        )
      : mayStart && h("div.row", {}, start, h("span.muted", {}, "It tries every deck, in half a minute.")),
    adviceList(
      advice,
      seats.map((seat) => verdict(live, seat)),
    ),
    live.checking &&
      h(
        "div.row",
        {},
        button("End the check", () => send("DELETE", "decks/check")),
        h("span.muted", {}, "Or just pick the cards up, and deal."),
      ),
  ];
}

/** What the check would have said, for a host who skipped it. Later deals do not repeat it. */
export function dealWarnings(live, sight) {
  if (!sight || live.game.hands.length > 0) return null;
  const failed = sight.seats.filter(({ remedies }) => remedies.length > 0).map((seat) => verdict(live, seat));
  const advice = sight.advice.filter(({ kind }) => kind !== "silent" && kind !== "no_picture");
  return failed.length + advice.length > 0 && adviceList(advice, failed);
}

function verdict(live, { seat, back, read, cards, remedies }) {
  const owner = live.game.seats[seat];
  const text = h(
    "div",
    {},
    h("b", {}, owner ? [rowName(live.game, owner), "'s deck"] : "A deck", `: ${read.length} of ${cards} read`),
    remedies.map((remedy) => h("div", {}, remedy)),
    live.checking && h("div.muted", {}, read.map(cardName).join(" ")),
  );
  return notice(remedies.length ? "warning" : "good", h("div.seat-verdict", {}, text, cardBack(live, back)));
}
