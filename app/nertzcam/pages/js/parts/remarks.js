// What the referee says of a hand: its flags, its questions for the table, and its notes.

import { command } from "../api.js";
import { h } from "../dom.js";
import { callQuestion, isAboutCounts } from "../words.js";
import { button, notice, seatName } from "./common.js";
import { correctHand } from "./counts.js";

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

/** Every question but those about a seat's counts, which a scoreboard asks on that seat's tile. */
export function tableQuestions(game, hand) {
  const answer = (label, callers) => button(label, () => command(game, "correct_hand", { hand: hand.id, callers }));
  const answers = (asked) => {
    if (asked.topic === "ruling") return look(game, hand, "question", asked);
    return [
      asked === callQuestion(hand) && [
        hand.may_have_called.map((seat) => answer(seatName(game.seats[seat]), [seat])),
        answer("No one", []),
      ],
      button("Edit the counts…", () => correctHand(game, hand)),
    ];
  };
  return hand.questions
    .filter((asked) => !isAboutCounts(asked))
    .map((asked) => notice("warning", h("p", {}, asked.text), h("div.row", {}, answers(asked))));
}

/** The questions about each seat's counts, for screens that have no tiles. */
export function countQuestions(game, hand) {
  const answer = ({ seat }) => button("Answer…", () => correctHand(game, hand, seat), { class: "small" });
  return hand.questions
    .filter(isAboutCounts)
    .map((asked) => notice("warning", h("div.row", {}, asked.text, answer(asked))));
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
