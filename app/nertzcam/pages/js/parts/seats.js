// Saying who is at a seat, and players joining, leaving or changing places.

import { command, commandId, useFetched } from "../api.js";
import { ask, closeDialog } from "../dialog.js";
import { h } from "../dom.js";
import { isOpen, presentSeats } from "../live.js";
import { button, seatName } from "./common.js";
import { editHandicap, peopleIn, SeatPicker } from "./people.js";
import { MistakeButtons } from "./person-tools.js";

/** Edit a seat at the table. Once the game is won, a change is for the next. */
export function editSeat({ game, role }, seat) {
  const act = closing(game);
  const sit = act("sit", { seat: seat.seat, playing: !seat.playing });
  const swapJobs = act("set_seat", { seat: seat.seat, players: seat.people.toReversed() });
  ask({
    title: `Who sits here? (${seat.name})`,
    body: [
      game.winner !== null && seat.people.length > 0 && h("p.muted", {}, "A change here starts the next game."),
      h(SeatPicker, { game, seat }),
      moves(game, seat, act),
      h(
        "div.row",
        {},
        role === "host" && [h(HandicapButtons, { game, seat }), h(MistakeButtons, { game, seat })],
        seat.runner && button("Swap jobs", swapJobs),
        (seat.playing || seat.people.length > 0) && button(seat.playing ? "Leave the game" : "Deal back in", sit),
      ),
    ],
    submit: seating(game, "set_seat", { seat: seat.seat }),
  });
}

function HandicapButtons({ game, seat }) {
  const people = useFetched("people")?.filter(({ id }) => seat.people.includes(id));
  const open = (person) => () => {
    closeDialog();
    editHandicap(game, person);
  };
  return people?.map((person) => button(`Handicap for ${person.label}…`, open(person)));
}

/** Put right who played at a seat, in any game. */
export function correctSeat(game, seat) {
  ask({
    title: `Who sat here? (${seat.name})`,
    body: [h(SeatPicker, { game, seat }), moves(game, seat, closing(game))],
    submit: seating(game, "correct_players", { seat: seat.seat }),
  });
}

export function addPlayer(live) {
  const { game } = live;
  const act = closing(game);
  const resting = game.seats.filter((seat) => seat.people.length && !presentSeats(live).includes(seat));
  ask({
    title: "Add a player",
    action: "Deal in",
    body: [
      h(SeatPicker, { game }),
      resting.length > 0 &&
        h(
          "div.row",
          {},
          h("span.muted", {}, "Or deal back in:"),
          resting.map((seat) => button(seatName(seat), act("sit", { seat: seat.seat, playing: true }))),
        ),
    ],
    submit: seating(game, "add_seat"),
  });
}

/** Makes the submit handler for a form that has a `SeatPicker`. */
export function seating(game, kind, fields = {}) {
  return async (form) => {
    const players = await peopleIn(game, form);
    return players && command(game, kind, { ...fields, players });
  };
}

/** Makes handlers for a dialog's own buttons. They share an identity, so that a double tap acts once. */
function closing(game) {
  const id = commandId();
  return (kind, fields) => async () => (await command(game, kind, fields, id)) && closeDialog();
}

function moves(game, seat, act) {
  const others = game.seats.filter((other) => other.seat !== seat.seat && other.players.length);
  const move = (other) =>
    button(
      seatName(other),
      act("swap_seats", { hand: movedBefore(game, seat, other), seats: [seat.seat, other.seat] }),
    );
  return (
    others.length > 0 &&
    h(
      "div.stack.tight",
      {},
      h("span.muted", {}, "Or someone has moved here, and keeps their score:"),
      h("div.row", {}, others.map(move)),
    )
  );
}

/** The first hand in which `other` sat at `seat`: the first of a nameless stranger's that they missed, or this one. */
function movedBefore(game, seat, other) {
  const has = (hand, who) => hand.scores.some((score) => score.seat === who.seat);
  const open = game.winner === null ? game.hands.find(isOpen) : null;
  let first = open?.number ?? game.hands.length + 1;
  const isTheirs = (hand) => hand && !seat.players.length && has(hand, seat) && !has(hand, other);
  while (isTheirs(game.hands[first - 2])) first -= 1;
  return game.hands[first - 1]?.id ?? null;
}
