// The screen that stays up all evening.

import { get } from "../api.js";
import { h } from "../dom.js";
import { currentHand, isNewDeal, isWatching, shownSeats } from "../live.js";
import { dealWarnings } from "../parts/check.js";
import { button } from "../parts/common.js";
import { Controls } from "../parts/controls.js";
import { countForm } from "../parts/counts.js";
import { flags } from "../parts/flags.js";
import { whoSatWhere } from "../parts/guesses.js";
import { headline } from "../parts/headline.js";
import { notes } from "../parts/remarks.js";
import { scoreboard } from "../parts/scoreboard.js";
import { scorePanels } from "../parts/sheet.js";
import { picture } from "../parts/sight.js";
import { laidOut } from "../parts/spreads.js";
import { drawnTable } from "../parts/table.js";
import { Tally } from "../parts/tally.js";
import { hasGuesses } from "../words.js";

export { onSpace as onKey } from "../parts/controls.js";

export const refreshMs = 1500;

/** The laptop shows the players' code between hands, for anyone who comes late, and the table while it has doubts. */
export async function load(live) {
  const { role, game } = live;
  if (role !== "host") return {};
  return {
    invitation: currentHand(game)?.stage !== "playing" && (await get("settings")).guests,
    sight: isWatching(live) && (game.hands.length === 0 || hasGuesses(game)) ? await get("camera/sight") : null,
  };
}

export function view(live, { invitation, sight }) {
  const { game, table } = live;
  const hand = currentHand(game);
  const seats = shownSeats(live);
  const me = live.role === "host" ? null : choicesOfMe(seats).find(({ id }) => id === localStorage.getItem("me"));
  const mine = me?.seat.seat;
  const hasTally = live.role === "host" && game.winner !== null && game.hands.some(({ watched }) => watched);
  return [
    headline(live),
    live.role !== "host" && seats.length > 0 && whoAreYou(seats, me),
    dealWarnings(live, sight),
    hasGuesses(game) &&
      h(
        "div.seating",
        {},
        sight && live.camera.size && picture(live, { ...sight, detections: [] }),
        whoSatWhere(game, live, sight),
      ),
    hand && !(hasGuesses(game) && hand.watched) && [countForm(game, hand), !live.behind && laidOut(live, hand)],
    scoreboard(live, seats, hand, mine),
    hand && flags(live, game, hand),
    (hand?.stage === "playing" || isNewDeal(live)) && table.seats.length > 0
      ? drawnTable(game, table)
      : !hasGuesses(game) && h("div.panels", {}, scorePanels(game, invitation && joining(invitation))),
    hasTally && h(Tally, { game, open: true }),
    hand && notes(hand),
    h(Controls, { live }),
  ];
}

function joining({ code }) {
  return h("section.panel.row.joining", {}, h("img.code", { src: code, alt: "QR code" }), h("h2", {}, "Scan to join"));
}

/** A phone remembers its person, so that it follows them to a new team. A seat with no name stands for itself. */
function choicesOfMe(seats) {
  return seats.flatMap((seat) =>
    seat.people.length
      ? seat.people.map((id, index) => ({ id, name: seat.players[index], seat }))
      : [{ id: `seat ${seat.seat}`, name: seat.name, seat }],
  );
}

function whoAreYou(seats, me) {
  const choose = (id) => () => {
    localStorage.setItem("me", me ? "" : id);
    dispatchEvent(new Event("redraw"));
  };
  return h(
    "div.row",
    { role: "group", "aria-label": "I am" },
    h("span.muted", {}, "I am"),
    (me ? [me] : choicesOfMe(seats)).map(({ id, name }) =>
      button(h("bdi", {}, name), choose(id), { key: id, class: "small", "aria-pressed": `${Boolean(me)}` }),
    ),
  );
}
