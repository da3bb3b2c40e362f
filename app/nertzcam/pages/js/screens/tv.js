// The scores for a screen across the room. Nothing on it needs a tap.

import { h } from "../dom.js";
import { currentHand, isNewDeal, shownSeats } from "../live.js";
import { colour, seatName } from "../parts/common.js";
import { onSpace } from "../parts/controls.js";
import { Fitted } from "../parts/fitted.js";
import { headline } from "../parts/headline.js";
import { Replays } from "../parts/replays.js";
import { terms } from "../parts/scoreboard.js";
import { laidOut } from "../parts/spreads.js";
import { hasGuesses, isGuess, signed, total, withDoubt } from "../words.js";

const CONFETTI = 36;

export function view(live) {
  const { game } = live;
  const hand = currentHand(game);
  const seats = shownSeats(live);
  const hasEnded = hand && hand.stage !== "playing" && !isNewDeal(live);
  const isWon = game.winner !== null && !live.may_be_called;
  return [
    isWon && h("div.confetti", { "aria-hidden": "true" }, Array.from({ length: CONFETTI }, piece)),
    headline(live),
    !hasGuesses(game) && !live.behind && laidOut(live, hand),
    h(
      "div.tv-body",
      {},
      seats.length > 0 && h(Fitted, {}, standings(game, seats, isNewDeal(live) ? null : hand)),
      hasEnded && !hasGuesses(game) && h(Replays, { key: `${game.id} ${hand.id}`, game, hand }),
    ),
  ];
}

export function onKey(event, live) {
  if (event.key === "Escape") location.hash = "#/play";
  else onSpace(event, live);
}

function standings(game, seats, hand) {
  const isPlaying = hand?.stage === "playing";
  const showsToGo = !game.rules.hands && game.winner === null;
  const totals = seats.filter(({ gone }) => !gone).map((seat) => seat.total);
  const best = Math.max(...totals);
  const row = (seat) => {
    const score = hand?.scores.find((each) => each.seat === seat.seat && !isGuess(seat, each));
    const leads =
      game.winner === null
        ? !seat.gone && !hasGuesses(game) && seat.total === best && Math.min(...totals) < best
        : game.winner === seat.seat;
    const standing = seat.gone ? "Gone" : leads && (game.winner === null ? "Leader" : "Winner");
    return h(
      "tr",
      { key: seat.seat, class: colour(seat.seat), "data-leads": leads, "data-gone": seat.gone },
      h(
        "th",
        { scope: "row" },
        seatName(seat),
        standing && h("span.standing", {}, standing),
        !seat.gone && terms(game, seat),
      ),
      hand &&
        h(
          "td.gain",
          {},
          score && (isPlaying ? score.nertz_left : score.blank ? "…" : withDoubt(signed(score.score), score.sure)),
        ),
      h("td.total", {}, total(seat)),
      showsToGo && h("td.to-go", {}, seat.gone || isGuess(seat) ? "" : Math.max(game.rules.target - seat.total, 0)),
    );
  };
  const headings = [hand && (isPlaying ? "Nertz left" : `Hand ${hand.number}`), "Total", showsToGo && "To go"];
  const ranked = [...seats].sort((a, b) => a.gone - b.gone || (hasGuesses(game) ? 0 : b.total - a.total));
  return h(
    "table.standings",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("td", {}),
        headings.filter(Boolean).map((text) => h("th", { scope: "col" }, text)),
      ),
    ),
    h("tbody", {}, ranked.map(row)),
  );
}

/** The pieces are spread by their numbers, so that drawing the page again moves none. */
function piece(_, index) {
  return h("i", {
    class: colour(index),
    style: { left: `${(index * 37) % 100}%`, animationDelay: `${(index * 0.61) % 4}s` },
  });
}
