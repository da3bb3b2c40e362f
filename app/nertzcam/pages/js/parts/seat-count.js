// One seat's part of the form for a hand's counts.

import { h } from "../dom.js";
import { callQuestion, countQuestion, signed, withDoubt, words } from "../words.js";
import { button, colour, field, seatName } from "./common.js";

const RANGES = {
  lake: { min: 0, max: 52, inputmode: "numeric" },
  nertz_left: { min: 0, max: 52, inputmode: "numeric" },
  kings: { min: 0, max: 4, inputmode: "numeric" },
  points: {}, // A phone's keypad for whole numbers has no minus sign.
};

export function blankScore(seat) {
  return { seat, blank: true, points: null, kings: 0, bonus: 0, penalty: 0 };
}

/** Marks a figure that people typed over the camera's. */
export function typedMark(hand, score) {
  return hand.watched && score.rests_on === "typed" && h("small.typed", {}, "by hand");
}

/** What a seat's fields show and send, given what has been `typed` in them on this device. */
export function seatCount(game, hand, score, typed, { isNet, isWhole }) {
  const { seat } = score;
  const names = isNet ? ["points"] : ["lake", "nertz_left", ...(game.rules.king_bonus ? ["kings"] : [])];
  const asked = countQuestion(hand, seat);
  const known = knownCounts(game, score);
  // A count that the referee asks for starts empty, so that people count and do not just agree.
  const isAsked = (name) => asked && name !== "kings" && (isNet || [name, "counts"].includes(asked.topic));
  const text = Object.fromEntries(
    names.map((name) => [name, typed[name] ?? (isAsked(name) ? "" : `${known[name] ?? ""}`)]),
  );
  const filled = names.filter((name) => text[name] !== "");
  const asCounts = (given) =>
    given.length > 0 && { seat, ...Object.fromEntries(given.map((name) => [name, Number(text[name])])) };
  const counts = asCounts(filled.filter((name) => name in typed || !isWhole));
  const shown = filled.length === names.length && asCounts(names);

  const mayClaim = isWhole && !callQuestion(hand);
  const hasGoneOut = score.blank && text.nertz_left === "0" ? true : null;
  const claim = mayClaim ? (typed.called ?? hasGoneOut) : null;
  const called = claim ?? hand.callers.includes(seat);
  return { seat, score, asked, known, text, counts, shown, mayClaim, claim, called };
}

/** The camera's figures for a seat that is only a guess may be someone else's. */
function knownCounts(game, score) {
  if (score.blank || (game.seats[score.seat].guessed && score.rests_on !== "typed")) return { kings: 0 };
  if (score.points !== null) return { kings: 0, points: score.points };
  return { ...score, points: score.score - score.bonus - score.penalty };
}

/** `callers` is how many share the bonus. Without `leave`, the seat cannot be taken out of the hand. */
export function seatFields(game, row, { callers, change, leave }) {
  const { seat, score, asked, known, text, counts, called } = row;
  const who = game.seats[seat]?.name ?? "New player";
  const labels = { lake: words(game).Lake, nertz_left: "Nertz left", kings: "Kings", points: "Score" };
  const input = (name) =>
    h("input", {
      key: name,
      type: "number",
      ...RANGES[name],
      value: text[name],
      required: Boolean(counts) && !(name in known),
      placeholder: name in known ? `${known[name]}?` : "",
      "aria-label": `${who}: ${labels[name]}`,
      onfocus: ({ target }) => target.select(),
      oninput: ({ target }) => change({ [name]: target.value }),
    });
  const callBox = { type: "checkbox", checked: called, onchange: () => change({ called: !called }) };
  const bonus = called ? Math.floor(game.rules.call_bonus / callers) : 0;
  const cards = pointsOf(game.rules, text);
  const saved = !score.blank && withDoubt(signed(score.score), score.sure);
  const isChanged = counts || row.claim !== null;
  return h(
    "div.seat-count",
    { key: seat, class: colour(seat), role: "group", "aria-label": who, "data-asked": Boolean(asked || score.blank) },
    h(
      "div.row",
      {},
      seatName({ seat, name: who }),
      h(
        "output",
        {},
        isChanged ? cards !== null && signed(cards + (row.mayClaim ? bonus : score.bonus) + score.penalty) : saved,
      ),
    ),
    h(
      "div.row.inputs",
      {},
      Object.keys(text).map((name) => field(labels[name], input(name))),
      row.mayClaim && field("Called", h("input", { ...callBox, "aria-label": `${who}: Called` })),
    ),
    leave && !counts && button("Take out", leave, { class: "bare", "aria-label": `Take out ${who}` }),
    asked && !score.blank && h("p", {}, asked.text),
  );
}

/** What the cards score, or null while a field is empty. */
function pointsOf(rules, text) {
  if (Object.values(text).includes("")) return null;
  const { lake = 0, nertz_left = 0, kings = 0, points = 0 } = text;
  return Number(points) + lake * rules.lake_card + nertz_left * rules.nertz_card + kings * rules.king_bonus;
}
