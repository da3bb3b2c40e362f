// One tile for each seat, large enough to read from across the room.

import { h, useState } from "../dom.js";
import {
  callQuestion,
  count,
  countQuestion,
  handicaps,
  isGuess,
  runner,
  signed,
  total,
  withDoubt,
  words,
} from "../words.js";
import { button, colour, seatName } from "./common.js";
import { AskedCount, OwnCount } from "./own-count.js";
import { editSeat } from "./seats.js";

/** `isMine` says whether a seat's questions belong on this screen. */
export function scoreboard(live, seats, hand, isMine) {
  return h(
    "section.scoreboard",
    { "aria-label": "Scores", "data-playing": hand?.stage === "playing" },
    seats.map((seat) => tile(live, seat, hand, isMine(seat.seat))),
  );
}

function tile(live, seat, hand, isMine) {
  const { game } = live;
  const score = hand?.scores.find((each) => each.seat === seat.seat && !isGuess(seat, each));
  const ended = score && hand.stage !== "playing";
  const scored = ended && !score.blank;
  const called = ended && hand.callers.includes(seat.seat) && withDoubt("Called", !callQuestion(hand));
  const badge = game.winner === seat.seat ? "Winner" : seat.gone ? "Gone" : called;
  return h(
    "article.tile",
    { key: seat.seat, class: colour(seat.seat), "aria-label": seat.name, "data-gone": seat.gone },
    h(
      "div.who",
      {},
      button(seatName(seat), () => editSeat(live, seat), { class: "bare", title: "Say who sits here" }),
      badge && h("span.badge", {}, badge),
    ),
    !seat.gone && terms(game, seat),
    h(
      "div.figures",
      {},
      figure("total", total(seat), "total"),
      scored &&
        figure("gain", withDoubt(signed(score.score), score.sure), hand.counted ? "this hand" : "does not count"),
    ),
    score && !ended && soFar(game, score),
    scored && sum(game, score),
    ended && hand.mark !== "void" && isMine && h(Counting, { key: `${game.id} ${hand.id}`, game, hand, score }),
    ended && score.blank && !isMine && h("p.so-far", {}, "Counting…"),
  );
}

/** Who turns the stream, and any handicap. */
export function terms(game, seat) {
  const all = [runner(game, seat), ...handicaps(game, seat)].filter(Boolean);
  return (
    game.winner === null &&
    all.length > 0 &&
    h(
      "ul.terms",
      {},
      all.map((text) => h("li", {}, text)),
    )
  );
}

function figure(kind, text, caption) {
  return h("div", { class: kind }, h("strong", {}, text), h("small", {}, caption));
}

function soFar(game, score) {
  return h("p.so-far", {}, `About ${score.lake} in the ${words(game).lake}, ${score.nertz_left} Nertz cards left`);
}

export function sum({ rules, ...game }, score) {
  const counts = [
    [`${score.lake} in the ${words(game).lake}`, score.lake * rules.lake_card],
    [`${score.nertz_left} in the Nertz pile`, score.nertz_left * rules.nertz_card],
    score.kings * rules.king_bonus && [count(score.kings, "king"), score.kings * rules.king_bonus],
  ];
  const terms = [
    ...(score.points === null ? counts : [["Cards", score.points]]),
    score.bonus && ["Calling Nertz", score.bonus],
    score.penalty && ["Penalty", score.penalty],
  ];
  return h(
    "dl.sum",
    {},
    terms.filter(Boolean).map(([label, points]) => h("div", {}, h("dt", {}, label), h("dd", {}, signed(points + 0)))),
  );
}

/** The referee's question to this seat, with its reason. With none, the seat may still put its count right. */
function Counting({ game, hand, score }) {
  const [isTyping, setTyping] = useState(false);
  const asked = countQuestion(hand, score.seat);
  if (!asked && !isTyping) return button("Count again", () => setTyping(true), { class: "bare recount" });
  return h(
    "div.question",
    { role: "group", "aria-label": "Question" },
    asked && !score.blank && h("p", {}, asked.text),
    isTyping || asked.topic === "counts"
      ? h(OwnCount, { game, hand, score, done: () => setTyping(false) })
      : h(AskedCount, { key: asked.topic, game, hand, seat: score.seat, topic: asked.topic }),
    !isTyping && asked.topic !== "counts" && button("Both counts…", () => setTyping(true), { class: "bare recount" }),
    isTyping && button("Cancel", () => setTyping(false), { class: "bare recount" }),
  );
}
