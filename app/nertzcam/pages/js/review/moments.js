// A hand's moments as a list, and the filters that choose among them.

import { h } from "../dom.js";
import { button, seatName } from "../parts/common.js";
import { cardName } from "../parts/table.js";
import { signed, words } from "../words.js";
import { clock } from "./time.js";

export const SIGNS = { play: "•", race: "⇄", flag: "⚑", note: "✎", question: "?", stall: "‖", call: "N" };
const KINDS = {
  play: "Plays",
  race: "Races",
  flag: "Flags",
  note: "Notes",
  question: "Questions",
  stall: "Stalls",
  call: "The call",
};

export function seatsOf({ seat, finish }) {
  return finish ? finish.finishers.map((finisher) => finisher.seat) : [seat];
}

/** A plain note or question is told by its text, which may name the seat itself. */
const isToldByText = ({ title }) => ["Note", "Question"].includes(title);

export function isNamedInText(moment) {
  return isToldByText(moment) && moment.names_seat;
}

export function filtered({ moments, filter: { seat, card, pile, kind } }) {
  return moments.filter(
    (moment) =>
      (seat === undefined || seatsOf(moment).includes(seat)) &&
      (!card || moment.cards.includes(card)) &&
      (!pile || moment.piles.includes(pile)) &&
      (!kind || moment.kind === kind),
  );
}

export function momentList(viewer) {
  const shown = filtered(viewer);
  return h(
    "section.panel.stack.moments",
    { "aria-label": "Moments" },
    h("h2", {}, "Moments"),
    filters(viewer),
    h("div.list", {}, shown.length ? shown.map((moment) => row(viewer, moment)) : h("p.muted", {}, "There are none.")),
  );
}

export function row(viewer, moment) {
  const { key, kind, t, seat, title, text, play, charge, finish } = moment;
  const status = kind === "flag" && (charge.status === "open" ? "to be ruled on" : charge.status);
  const open = () => {
    viewer.select(moment);
    document.querySelector(".video-panel")?.scrollIntoView({ block: "nearest" });
  };
  return button(
    [
      h("span.kind", { "data-kind": kind, "aria-hidden": "true" }, SIGNS[kind]),
      h("span.muted", {}, clock(viewer, t)),
      h(
        "span.what",
        {},
        seat !== null && !finish && !isNamedInText(moment) && [seatName(viewer.game.seats[seat]), " "],
        isToldByText(moment) ? text : title,
      ),
      status && h("small.muted", {}, status),
      kind === "play" && play.points !== 0 && h("b", {}, signed(play.points)),
    ],
    open,
    { class: "moment", key, "aria-current": key === viewer.key || null },
  );
}

function filters(viewer) {
  const { game, moments, filter, scored } = viewer;
  const all = (name) => [...new Set(moments.flatMap((moment) => moment[name]).filter(Boolean))].sort();
  const pileName = (pile) => {
    const named = { nertz: "Nertz pile", river: words(game).river, waste: words(game).waste }[pile];
    const [first] = moments.find(({ kind, piles }) => kind === "play" && piles.includes(pile))?.cards ?? [];
    return named ?? `${words(game).Lake}: pile from ${first ? cardName(first) : "?"}`;
  };
  const choose = (name, label, options) => {
    const onchange = ({ target: { value } }) =>
      viewer.change({
        filter: { ...filter, [name]: value === "" ? undefined : name === "seat" ? Number(value) : value },
      });
    const option = ([value, text]) =>
      h("option", { value: `${value}`, selected: value === (filter[name] ?? "") }, text);
    return h(
      "select",
      { key: name, "aria-label": `Filter by ${name}`, onchange },
      [["", label], ...options].map(option),
    );
  };
  return h(
    "div.filters",
    {},
    choose("seat", "Any seat", scored?.scores.map(({ seat }) => [seat, game.seats[seat].name]) ?? []),
    choose(
      "card",
      "Any card",
      all("cards").map((card) => [card, cardName(card)]),
    ),
    choose(
      "pile",
      "Any pile",
      all("piles").map((pile) => [pile, pileName(pile)]),
    ),
    choose("kind", "Any kind", Object.entries(KINDS)),
  );
}

export function disputes(viewer) {
  const open = viewer.moments.filter(({ kind }) => ["flag", "race", "question"].includes(kind));
  if (!viewer.moments.length) return null;
  return h(
    "section.panel.stack.tight",
    { key: "disputes", "aria-label": "Disputes" },
    h("h2", {}, "Disputes"),
    open.length
      ? h(
          "div.list",
          {},
          open.map((moment) => row(viewer, moment)),
        )
      : h("p.muted", {}, "Nothing was flagged. Tap any moment to look at it."),
  );
}
