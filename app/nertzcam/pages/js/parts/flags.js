// A hand's flags and accusations, each with its close-up, and one decision for each seat.

import { address, command } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { canRule } from "../rights.js";
import { count } from "../words.js";
import { button, notice, numberField, seatName } from "./common.js";

const SETTLE_SECONDS = 0.6; // By then the hand that laid the card has drawn back.

/** Whether the seat has a flag in this hand that is open or upheld. Nothing should praise it then. */
export function isFlagged(hand, seat) {
  return hand.flags.some((flag) => flag.seat === seat && flag.status !== "dismissed");
}

/** In mid-hand there is room, and attention, for the latest flag only. */
export function flags(live, game, hand) {
  const shown = hand.stage === "playing" ? hand.flags.slice(-1) : hand.flags;
  const seats = [...new Set(shown.map(({ seat }) => seat))].sort((a, b) => a - b);
  const ofSeat = (seat) => {
    const own = shown.filter((flag) => flag.seat === seat);
    return h(
      "article.flag",
      {
        key: seat,
        "aria-label": `Flags of ${game.seats[seat].name}`,
        "data-status": ["open", "upheld", "dismissed"].find((status) => own.some((flag) => flag.status === status)),
        style: { "--flags": own.length },
      },
      own.map((flag) => sighting(game, hand, flag)),
      canRule(live) && decision(game, hand, own),
    );
  };
  return [seats.length > 0 && h("section.flags", { "aria-label": "Flags" }, seats.map(ofSeat)), whoShouted(game, hand)];
}

/** A voice does not say whose it is. Naming a seat accuses it, and the table then rules as on any accusation. */
export function whoShouted(game, hand) {
  const asked = hand.questions.find(({ topic }) => topic === "shout");
  if (!asked) return null;
  const answer = (label, said) =>
    button(label, () => command(game, "decide", { hand: hand.id, decision: { t: Math.max(asked.t, 0), ...said } }));
  const accuse = ({ seat }) => answer(seatName(game.seats[seat]), { kind: "accused", seat, foul: "premature_nertz" });
  const answers = [hand.scores.map(accuse), answer("No one", { kind: "no_shout" })];
  return notice("warning", h("p", {}, asked.text), h("div.row", {}, answers));
}

function sighting(game, hand, { t, text, status, outcome, moment, focus, ring }) {
  const circle = ring && { ring_x: ring.x, ring_y: ring.y, ring_radius: ring.radius };
  // The video may not have reached the disk in mid-hand, so the address changes with the stage.
  const query = new URLSearchParams({ hand: hand.number, t: t + SETTLE_SECONDS, ...focus, ...circle, at: hand.stage });
  const src = address(`games/${game.id}/review/still?${query}`);
  const onerror = ({ target }) => Object.assign(target, { hidden: true });
  return h(
    "a.sighting",
    { key: moment, href: `#/review/${game.id}/${hand.number}/${moment}`, title: "Look at it in Review" },
    focus && h("img", { key: src, src, alt: "", loading: "lazy", onerror }),
    h("p", {}, text, " ", status !== "open" && h("b", {}, outcome)),
  );
}

function decision(game, hand, own) {
  const open = own.filter(({ status }) => status === "open");
  const ruleAll = (remedyOf) => {
    const ruling = (flag) => ({
      t: Math.max(flag.t, 0),
      seat: flag.seat,
      foul: flag.foul,
      card: flag.card,
      ...remedyOf(flag),
    });
    return command(game, "rule_together", { hand: hand.id, rulings: open.map(ruling) });
  };
  // The second click of a double click would land on whichever button has taken the place of the first.
  const small = (label, act) => button(label, ({ detail }) => detail < 2 && act(), { class: "small" });
  const entry = Math.max(...own.map((flag) => flag.entry));
  const undo = () => command(game, "undo", { entry }, `undo-${game.id}-${entry}`);
  if (!open.length) return entry > 0 && h("div.row", {}, small("Undo", undo));
  const proposed = open.reduce((sum, { penalty }) => sum - penalty, 0);
  const byTheRules = ({ penalty }) => (penalty ? { remedy: "deduct", points: -penalty } : { remedy: "warn" });
  return h(
    "div.row",
    {},
    small("No foul", () => ruleAll(() => ({ remedy: null }))),
    small("Warn", () => ruleAll(() => ({ remedy: "warn" }))),
    proposed
      ? small(`${count(proposed, "point")} off`, () => ruleAll(byTheRules))
      : small("Points off…", () => askPoints(game, open, ruleAll)),
  );
}

function askPoints(game, open, ruleAll) {
  const label = open.length > 1 ? `Points for each of the ${open.length} fouls` : "Points";
  ask({
    title: `Points off for ${game.seats[open[0].seat].name}`,
    action: "Take them off",
    body: numberField(label, "points", { min: 1, max: 100, required: true }),
    submit: (form) => ruleAll(() => ({ remedy: "deduct", points: Number(form.get("points")) })),
  });
}
