// The forms for rulings, accusations, audits and timeouts. With no moment, each is about the frame that shows.

import { ask } from "../dialog.js";
import { h, useState } from "../dom.js";
import { choice, field, numberField, tickBox } from "../parts/common.js";
import { words } from "../words.js";
import { cardField, numberIn, seatField, textIn } from "./fields.js";

const VOTES = Object.entries({ "": "No vote", aye: "For", no: "Against" });

export function rule(viewer, moment, { vote = false } = {}) {
  const about = viewer.about(moment);
  const charge = moment?.charge;
  ask({
    title: charge ? `${viewer.game.seats[moment.seat].name}: ${viewer.review.fouls[charge.foul]}` : "Rule on a foul",
    action: "Rule",
    body: h(RulingFields, { viewer, moment, vote }),
    submit(form) {
      const voted = (way) => viewer.seats.map(({ seat }) => seat).filter((seat) => form.get(`vote-${seat}`) === way);
      return viewer.decide({
        kind: "ruled",
        ...about,
        ...(charge ? chargeOf(moment) : { ...chargeIn(form), play: playMeant(form, moment) }),
        remedy: form.get("remedy") || null,
        points: numberIn(form, "points"),
        vote: form.get("judge") === "table" ? { ayes: voted("aye"), noes: voted("no") } : null,
        reason: form.get("reason"),
      });
    },
  });
}

function RulingFields({ viewer, moment, vote }) {
  const charge = moment?.charge;
  const proposed = -charge?.penalty || "";
  const [first] = useState({
    seat: moment?.seat ?? viewer.seats[0]?.seat,
    remedy: proposed ? "deduct" : "warn",
    judge: vote ? "table" : "referee",
  });
  const [chosen, setChosen] = useState(first);
  const remedies = Object.entries({
    deduct: "Deduct points",
    warn: "Warn",
    return: "Return the card to the Nertz pile",
    take_back: `Take the card back from the ${words(viewer.game).lake}`,
    void: "Void the hand",
    ...(charge && { "": "None: it was no foul" }),
  });
  const judges = Object.entries({ referee: "The referee", table: "A vote of the table" });
  const racers = chosen.remedy === "take_back" ? (moment?.play?.racers ?? []) : [];
  const mayVote = ({ seat }) =>
    (charge?.voters.includes(seat) ?? true) && seat !== Number(chosen.seat) && !racers.includes(seat);
  const points = { min: 1, max: 100, required: true, defaultValue: proposed };
  return h(
    "div.stack",
    { onchange: ({ target }) => setChosen((before) => ({ ...before, [target.name]: target.value })) },
    !charge && chargeFields(viewer, moment),
    choice("Remedy", "remedy", remedies, first.remedy),
    chosen.remedy === "deduct" && numberField("Points", "points", points),
    field("Why, if you want to say", h("input", { name: "reason", maxlength: 200, autocomplete: "off" })),
    chosen.remedy !== "" && choice("Decided by", "judge", judges, first.judge),
    chosen.remedy !== "" && chosen.judge === "table" && ballot(viewer.seats.filter(mayVote)),
  );
}

function ballot(voters) {
  return h(
    "div.stack.tight.ballot",
    {},
    h("p.muted", {}, "Those involved have no vote. With a tie, the play stands."),
    voters.map(({ seat, name }) => h("div.row", { key: seat }, choice(name, `vote-${seat}`, VOTES))),
  );
}

export function dismiss(viewer, moment) {
  return viewer.decide({ kind: "ruled", ...viewer.about(moment), ...chargeOf(moment), remedy: null });
}

export function accuse(viewer, moment) {
  const about = viewer.about(moment);
  ask({
    title: "Accuse a player",
    action: "Put it to the table",
    body: h(AccusationFields, { viewer, moment }),
    submit: (form) => viewer.decide({ kind: "accused", ...about, ...chargeIn(form), by: numberIn(form, "by") }),
  });
}

function AccusationFields({ viewer, moment }) {
  const [accused, setAccused] = useState(moment?.seat ?? viewer.seats[0]?.seat);
  const others = viewer.seats.filter(({ seat }) => seat !== accused);
  return h(
    "div.stack",
    { onchange: ({ target }) => target.name === "seat" && setAccused(Number(target.value)) },
    chargeFields(viewer, moment),
    h("div", { key: accused }, seatField("Accused by", "by", others, null, "Someone watching")),
    h("p.muted", {}, "No points change unless it is upheld."),
  );
}

export function audit(viewer) {
  const about = viewer.about();
  ask({
    title: "Audit a seat's piles",
    body: [
      seatField("Player", "seat", viewer.seats),
      numberField("Cards in the Nertz pile, if counted before play", "nertz", { max: 52 }),
      numberField("Piles that the rules have no place for", "extra", { max: 52 }),
      tickBox("The audit was declined", "declined"),
    ],
    submit(form) {
      const [seat, nertz, extra] = ["seat", "nertz", "extra"].map((name) => numberIn(form, name));
      return viewer.decide({ kind: "audited", ...about, seat, nertz, extra, declined: form.has("declined") });
    },
  });
}

export function timeout(viewer) {
  const about = viewer.about();
  ask({
    title: "Enter a timeout",
    body: [
      seatField("Called by", "seat", viewer.seats),
      field("Reason", h("input", { name: "reason", maxlength: 200, autocomplete: "off" })),
    ],
    submit: (form) =>
      viewer.decide({ kind: "timed_out", ...about, seat: numberIn(form, "seat"), reason: form.get("reason") }),
  });
}

function chargeFields(viewer, moment) {
  return [
    seatField("Player", "seat", viewer.seats, moment?.seat),
    choice("Foul", "foul", Object.entries(viewer.review.fouls)),
    cardField(moment?.cards[0], "No card, or not known"),
  ];
}

function chargeIn(form) {
  return { seat: numberIn(form, "seat"), foul: form.get("foul"), card: textIn(form, "card") };
}

/** The form may have been changed to name another player's foul. */
function playMeant(form, moment) {
  const { seat, card } = chargeIn(form);
  return seat === moment?.seat && (!card || moment.cards.includes(card)) ? moment.play?.id : null;
}

function chargeOf({ seat, charge, cards, play }) {
  return { seat, foul: charge.foul, card: cards[0] ?? null, play: play?.id };
}
