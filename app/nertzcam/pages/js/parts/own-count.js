// One seat enters its own count, on its tile, while the others enter theirs.

import { command } from "../api.js";
import { h, useEffect, useState } from "../dom.js";
import { number, signed } from "../words.js";
import { button, field } from "./common.js";
import { countsOf, fieldLabel, fieldNames, pointsOf, tallyInput, tallyOf } from "./tally.js";

export function OwnCount({ game, hand, score, done }) {
  const seat = game.seats[score.seat];
  const [tally, setTally] = useState(() => tallyOf(score));
  const [ticked, setTicked] = useState(null);
  // The button that starts a fast count is at the foot of a phone's page, and this form is at the top.
  useEffect(() => {
    if (score.blank) scrollTo(0, 0);
  }, []);
  const change = (changes) => setTally((before) => ({ ...before, ...changes }));
  const mayCall = hand.callers.length === 0;
  const called = mayCall && (ticked ?? (score.blank && !tally.isNet && tally.nertz_left === "0"));
  const cards = pointsOf(game, tally);
  const points = cards === null ? null : cards + score.penalty + (called ? game.rules.call_bonus : score.bonus);
  const total = seat.total + (hand.counted ? points - score.score : 0);
  const onsubmit = async (event) => {
    event.preventDefault();
    const counts = [countsOf(game, score.seat, tally)];
    if (await command(game, "correct_hand", { hand: hand.id, counts, callers: called ? [score.seat] : null })) done();
  };
  const input = (name) => field(fieldLabel(game, name), tallyInput(game, seat.name, name, tally, change));
  const callBox = { type: "checkbox", checked: called, onchange: () => setTicked(!called) };
  return h(
    "form.own-count",
    { onsubmit },
    h("div.inputs", { key: tally.isNet }, fieldNames(game, tally).map(input)),
    mayCall && h("label.toggle", {}, h("input", callBox), "Called Nertz"),
    h("output", {}, points !== null && [h("b", {}, signed(points)), ` makes ${number(total)}`]),
    h(
      "div.row",
      {},
      h("button.primary", {}, "Save"),
      button(tally.isNet ? "Two counts" : "One score", () => change({ isNet: !tally.isNet })),
    ),
  );
}

/** The one count that the referee asks for. It starts empty, so that people count and do not just agree. */
export function AskedCount({ game, hand, seat, topic }) {
  const [tally, setTally] = useState({ [topic]: "" });
  const onsubmit = (event) => {
    event.preventDefault();
    command(game, "correct_hand", { hand: hand.id, counts: [{ seat, [topic]: Number(tally[topic]) }] });
  };
  const input = tallyInput(game, game.seats[seat].name, topic, tally, setTally);
  return h(
    "form.own-count",
    { onsubmit },
    h("div.inputs", {}, field(fieldLabel(game, topic), input)),
    h("div.row", {}, h("button.primary", { disabled: tally[topic] === "" }, "Save")),
  );
}
