// How things stand at the table, in a few words.

import { h } from "../dom.js";
import { currentHand, isNewDeal, isWatching, presentSeats } from "../live.js";
import { doubtPrompt, hasGuesses, isSettled, KEEP_PILES, list, SWEEP } from "../words.js";
import { burnSteps } from "./countdown.js";

const MARKS = { warm_up: "A warm-up.", void: "Void." };

export function headline(live) {
  const [tone, title, detail] = headlineOf(live);
  return h(
    "div.headline",
    { class: tone, role: "status" },
    h("h1", {}, title),
    h("p", {}, detail),
    title !== KEEP_PILES && sweepSign(live),
  );
}

export function sweepSign(live) {
  const advice = sweepAdvice(live);
  const hand = currentHand(live.game);
  const props = { key: `${hand?.id} ${advice}`, "data-ok": advice === SWEEP, "data-stage": hand?.stage };
  return advice && h("strong.sweep", props, advice);
}

/** What to do with the cards, from the call until the next deal. */
function sweepAdvice(live) {
  const hand = currentHand(live.game);
  if (live.may_be_called) return KEEP_PILES;
  if (!hand || hand.stage === "playing" || isCutShort(hand) || isNewDeal(live)) return null;
  return isSettled(hand) ? SWEEP : KEEP_PILES;
}

function isCutShort({ stage, mark }) {
  return stage === "cut" && mark === "void";
}

/** The tone, the title and the detail. */
function headlineOf(live) {
  const { game } = live;
  const hand = currentHand(game);
  if (live.checking) return ["", "Checking the table", "Pick the cards up and deal when you are done."];
  if (live.paused) return ["attention", "Paused", "Leave the cards as they lie."];
  // A referee that keeps up will know in a moment, and a headline at each false alarm would stop the play.
  if (live.may_be_called && live.behind) return ["attention", KEEP_PILES, "If no one has called, play on."];
  if (hand?.stage === "playing") return inPlay(live, hand);
  if (game.winner !== null) return ["won", game.outcome, ""];
  if (sweepAdvice(live) === KEEP_PILES) return ["attention", KEEP_PILES, doubtPrompt(game, hand)];
  if (isNewDeal(live)) return ["", "Ready", hasGuesses(game) ? "Say whose cards are whose." : game.outcome];
  return hand ? afterHand(game, hand) : beforeFirstHand(live);
}

function inPlay(live, hand) {
  const title = `Hand ${hand.number}`;
  if (live.burn) return ["attention", "Everyone is stuck", burnSteps(live)];
  if (live.missed_play) return ["attention", title, "The camera missed some play, so you will count this hand."];
  return ["", title, MARKS[hand.mark] ?? (hasGuesses(live.game) ? "Say whose cards are whose." : live.game.outcome)];
}

function beforeFirstHand(live) {
  if (presentSeats(live).length > 0) {
    return ["", "Deal when ready", isWatching(live) ? live.game.outcome : "After each hand, enter the counts."];
  }
  const detail = isWatching(live) ? "Pick the players, or just deal." : "Pick the players. A camera is optional.";
  return ["", "Who is playing?", detail];
}

function afterHand(game, hand) {
  if (isCutShort(hand)) {
    return ["", `Hand ${hand.number} was cut short`, "It does not count, unless you edit it and say that it does."];
  }
  const callers = hand.mark === "void" ? [] : hand.callers.map((seat) => game.seats[seat].name);
  return ["", callers.length ? `${list(callers)} called Nertz` : `Hand ${hand.number} has ended`, game.outcome];
}
