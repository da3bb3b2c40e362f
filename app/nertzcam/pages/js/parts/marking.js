// Marking a hand as a warm-up, or as void.

import { command } from "../api.js";
import { h } from "../dom.js";
import { button } from "./common.js";

const LABELS = { warm_up: "Warm-up", void: "Void" };

/** Each button says which hand it means: `hand`, or with none the one that is about to be played. */
export function markButtons(game, hand) {
  return Object.keys(LABELS).map((mark) => markButton(game, hand, mark));
}

/** Only a person can make a hand a warm-up, so rules that open with one ask until the second hand begins. */
export function warmUpReminder(game) {
  const [first, second] = game.hands;
  if (!game.rules.warm_up_required || second || (first ?? game.next_hand).mark !== "counts") return null;
  const text = "These rules open with a warm-up. Hand 1 counts unless you mark it.";
  return h("div.row.hint", {}, text, markButton(game, first, "warm_up", "Make it the warm-up"));
}

function markButton(game, hand, wanted, label) {
  const { id, number, mark } = hand ?? game.next_hand;
  const toggle = () => command(game, "correct_hand", { hand: id, mark: mark === wanted ? "counts" : wanted });
  const which = !hand && game.winner !== null ? "next hand" : `hand ${number}`;
  return button(label ?? `${LABELS[wanted]}: ${which}`, toggle, { "aria-pressed": `${mark === wanted}` });
}
