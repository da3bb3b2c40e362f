// The table as the server has it. Each poll brings only what has changed since the last.

import { request } from "./api.js";

export async function latest(known) {
  const response = await request("GET", `live?since=${known?.version ?? ""}`);
  if (response.status === 204) return known;
  const live = await response.json();
  live.game.hands = live.game.hands.map((hand, index) => hand ?? known.game.hands[index]);
  return live;
}

export function currentHand(game) {
  return game.hands.find((hand) => hand.stage === "playing") ?? game.hands.at(-1);
}

/** Whether its cards are still on the table. */
export function isOpen(hand) {
  return hand?.stage === "playing" || hand?.stage === "called";
}

/** Whether cards have been dealt for a hand that has not begun. */
export function isNewDeal({ game, table, camera }) {
  return table.seats.length > 0 && table.lake.length === 0 && camera.state === "live" && !isOpen(currentHand(game));
}

/** Whether the camera will score the next hand. */
export function isWatching({ referee, camera }) {
  return referee && !["off", "ended", "failed"].includes(camera.state);
}

/** The seats that have a score in some hand. */
export function scoredSeats(game) {
  return game.seats.filter(({ seat }) => game.hands.some((hand) => hand.scores.some((score) => score.seat === seat)));
}

/** The seats that are in the next hand, or have dealt. */
export function presentSeats({ game, table }) {
  return game.seats.filter(({ seat, playing }) => playing || table.seats.some((piles) => piles.seat === seat));
}

/** Those that belong on a scoreboard. A seat is `gone` if it has a score but plays no more. */
export function shownSeats(live) {
  const [scored, present] = [scoredSeats(live.game), presentSeats(live)];
  return live.game.seats
    .filter((seat) => scored.includes(seat) || present.includes(seat))
    .map((seat) => ({ ...seat, gone: !present.includes(seat) }));
}
