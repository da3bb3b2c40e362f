// What the referee says of a hand: its flags, its questions for the table, and its notes.

import { h } from "../dom.js";
import { notice } from "./common.js";

export function flags(game, hand) {
  const line = ({ t, seat, title, text, status }) => {
    const { name } = game.seats[seat];
    const [verdict, detail] = {
      open: [`possible ${title}`, text],
      upheld: [`${title}, upheld`, text],
      dismissed: ["no foul", `The flag (${title}) was dismissed.`],
    }[status];
    return h(
      "div.flag",
      { "data-status": status },
      h("span.sign", { "aria-hidden": "true" }, status === "dismissed" ? "✓" : "⚑"),
      h("div", {}, h("strong", {}, h("bdi", {}, name), `: ${verdict}.`), " ", detail),
      look(game, hand, "flag", { seat, t }),
    );
  };
  const isUndecided = hand.stage !== "playing" && hand.flags.some(({ status }) => status === "open");
  const caution = isUndecided && h("small.muted", {}, "A flag changes no points unless the table says so.");
  return hand.flags.length > 0 && h("div.flags", {}, hand.flags.map(line), caution);
}

export function tableQuestions(game, hand) {
  return hand.questions
    .filter(({ topic }) => topic === "ruling")
    .map((asked) => notice("warning", h("p", {}, asked.text), look(game, hand, "question", asked)));
}

function look(game, hand, kind, { seat, t }) {
  return h("a.button", { href: `#/review/${game.id}/${hand.number}/${kind}-${seat}-${t.toFixed(3)}-0` }, "Look");
}

export function notes(hand) {
  const items = hand.notes.map(({ text }) => h("li", {}, text));
  return (
    items.length > 0 &&
    h("details.notes", {}, h("summary", {}, `The referee's notes (${items.length})`), h("ul", {}, items))
  );
}
