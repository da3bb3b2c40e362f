// The table, drawn from what the camera sees.

import { h } from "../dom.js";
import { words } from "../words.js";
import { seatName } from "./common.js";

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
const AS_TEXT = "\ufe0e"; // Without this selector, phones draw the suits as emoji.

export function cardName(name) {
  return name.slice(0, -1) + SUITS[name.at(-1)][0] + AS_TEXT;
}

export function card(name) {
  if (!name) return h("span.card.none", { role: "img", "aria-label": "nothing showing" });
  const [rank, suit] = [name.slice(0, -1), name.at(-1)];
  const [sign, spoken] = SUITS[suit];
  return h(
    "span.card",
    { class: "DH".includes(suit) && "red", role: "img", "aria-label": `${rank} of ${spoken}` },
    h("span.index", {}, cardName(name)),
    h("span.pip", {}, sign + AS_TEXT),
  );
}

/** A row of cards goes by a number until people have said whose it is. */
export function rowName(game, seat) {
  return seat.guessed ? `Row ${game.seats.filter(({ guessed }) => guessed).indexOf(seat) + 1}` : seatName(seat);
}

export function drawnTable(game, table) {
  const across = [...table.seats].sort((a, b) => a.at[0] - b.at[0]);
  const half = Math.ceil(across.length / 2);
  const side = (seats) =>
    h(
      "div.side",
      {},
      seats.sort((a, b) => a.at[1] - b.at[1]).map((piles) => place(game, piles)),
    );
  const lake = h(
    "div.lake",
    {},
    h("h3", {}, words(game).Lake),
    h("div.cards", {}, table.lake.length ? table.lake.map(card) : card()),
  );
  const columns = Math.max(...across.map((piles) => piles.columns.length));
  return h(
    "section.felt",
    { "aria-label": "The table", "data-seats-a-side": half, style: { "--seats-a-side": half, "--columns": columns } },
    h("div.tabletop", {}, side(across.slice(0, half)), lake, side(across.slice(half))),
  );
}

function place(game, piles) {
  const pile = (label, ...cards) => h("div.pile", {}, h("small", {}, label), h("div.cards", {}, cards));
  const columns = piles.columns.map((column) => h("div.column", {}, column.length ? column.map(card) : card()));
  return h(
    "div.place",
    { key: piles.seat },
    game.seats[piles.seat] && h("h3", {}, rowName(game, game.seats[piles.seat])),
    h(
      "div.piles",
      {},
      pile("Nertz", card(piles.nertz)),
      pile(words(game).river, columns),
      pile(words(game).waste, card(piles.waste)),
    ),
  );
}
