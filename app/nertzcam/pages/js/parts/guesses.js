// The camera finds rows of cards, but cannot tell whose each is. People are asked to say.

import { command } from "../api.js";
import { h, useState } from "../dom.js";
import { hasGuesses } from "../words.js";
import { cardBack } from "./sight.js";
import { card, rowName } from "./table.js";

/** `live` is given if the game is being played, and `sight` if this is the host's page. */
export function whoSatWhere(game, live, sight) {
  return hasGuesses(game) && h(Matching, { key: game.id, game, live, sight });
}

/** It starts empty, so that people look at their cards and do not just agree. */
function Matching({ game, live, sight }) {
  const [chosen, setChosen] = useState({});
  const rows = game.seats.filter(({ guessed }) => guessed);
  const owners = withLastFilledIn(rows, chosen);
  const choose = (row, owner) => {
    const others = Object.entries(chosen).filter(([, to]) => to !== owner);
    setChosen({ ...Object.fromEntries(others), [row.seat]: owner });
  };
  const line = (row) => {
    const mayOwn = (seat) =>
      seat.people.length === 0 && seat.guessed ? seat === row : seat.people.length || seat.playing;
    const option = ({ seat, name, people }) =>
      h("option", { value: seat }, seat === row.seat && people.length === 0 ? "Someone new" : name);
    const select = {
      required: true,
      value: owners[row.seat] ?? "",
      "aria-label": rowName(game, row),
      onchange: ({ target }) => choose(row, Number(target.value)),
    };
    return h(
      "div.row-of-cards",
      { key: row.seat },
      clue(game, live, sight, row.seat),
      h(
        "select",
        select,
        h("option", { value: "", disabled: true }, `${rowName(game, row)} is…`),
        game.seats.filter(mayOwn).map(option),
      ),
    );
  };
  const onsubmit = (event) => {
    event.preventDefault();
    command(game, "check_seats", { owners });
  };
  return h(
    "form.matching",
    { onsubmit, "aria-label": "Whose cards are these?" },
    rows.map(line),
    h("button.primary", {}, "That's right"),
  );
}

function withLastFilledIn(rows, chosen) {
  const owners = Object.fromEntries(rows.map(({ seat }) => [seat, chosen[seat]]));
  const open = rows.filter(({ seat }) => chosen[seat] === undefined);
  const left = rows.filter(({ seat, people }) => people.length > 0 && !Object.values(owners).includes(seat));
  return open.length === 1 && left.length === 1 ? { ...owners, [open[0].seat]: left[0].seat } : owners;
}

/** The row's back and cards, or else the camera's count. A count that someone gave says nothing of a row. */
function clue(game, live, sight, seat) {
  const [piles, laid] = [live?.table, sight].map((seen) => seen?.seats.find((each) => each.seat === seat));
  const cards = piles?.columns.map((column) => column.at(-1)) ?? laid?.read.slice(0, 2);
  if (cards) return h("div.cards", {}, laid && cardBack(live, laid.back), ...cards.map((name) => card(name)));
  const scores = game.hands.flatMap((hand) => hand.scores);
  const score = scores.findLast((each) => each.seat === seat && each.rests_on !== "typed" && !each.blank);
  return h("span", {}, score ? `Played about ${score.lake}, with ${score.nertz_left} left` : "Not in view now");
}
