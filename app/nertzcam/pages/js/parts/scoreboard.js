// One tile for each seat, large enough to read from across the room.

import { h } from "../dom.js";
import {
  callQuestion,
  count,
  handicaps,
  isGuess,
  isSettled,
  runner,
  signed,
  total,
  withDoubt,
  words,
} from "../words.js";
import { button, colour, seatName } from "./common.js";
import { typedMark } from "./seat-count.js";
import { editSeat } from "./seats.js";

/** The seat `mine` comes first. */
export function scoreboard(live, seats, hand, mine) {
  const ordered = [...seats].sort((a, b) => (b.seat === mine) - (a.seat === mine));
  return h(
    "section.scoreboard",
    { "aria-label": "Scores", "data-playing": hand?.stage === "playing" },
    ordered.map((seat) => tile(live, seat, hand, seat.seat === mine)),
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
    { key: seat.seat, class: colour(seat.seat), "aria-label": seat.name, "data-gone": seat.gone, "data-mine": isMine },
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
    scored && typedMark(hand, score),
    score && !ended && soFar(game, score),
    scored && isSettled(hand) && sum(game, score),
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
