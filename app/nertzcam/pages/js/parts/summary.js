// The evening's results as a few lines of text, to send to the group.

import { useFetched } from "../api.js";
import { h, useRef, useState } from "../dom.js";
import { count, day, list, number, withDoubt } from "../words.js";
import { button, panel } from "./common.js";

const DAY_MS = 86_400_000;

/** The summary of the evening on which a game was won. */
export function eveningSummary(game) {
  return game.winner !== null && !game.demo && h(Summary, { key: JSON.stringify(game.seats), game });
}

function Summary({ game }) {
  // The laptop's clock says which evening a game belongs to, so the days around it are fetched too.
  const near = (days) => new Date(Date.parse(game.started) + days * DAY_MS).toISOString().slice(0, 10);
  const history = useFetched(`history?since=${near(-1)}&until=${near(1)}`);
  const shown = useRef();
  const [isCopied, setCopied] = useState(false);
  const evening = history?.evenings.find(({ games }) => games.some(({ id }) => id === game.id));
  const copy = () => {
    // `navigator.clipboard` needs HTTPS, which the players' phones do not have.
    getSelection().selectAllChildren(shown.current);
    setCopied(document.execCommand("copy"));
  };
  return (
    evening &&
    panel(
      "The evening",
      h("p.summary", { ref: shown }, lines(evening).join("\n")),
      h("div.row", {}, button("Copy for the group", copy), isCopied && h("span.muted", { role: "status" }, "Copied")),
    )
  );
}

function lines({ date, champions, games }) {
  const played = games.filter(({ demo, hands }) => !demo && hands > 0).reverse();
  const title = champions.length > 1 ? "Champions" : "Champion";
  return [`Nertz, ${day(date)}`, champions.length > 0 && `${title}: ${list(champions)}`, ...played.map(result)].filter(
    Boolean,
  );
}

function result(game, index) {
  const name = (seat) => seat.players.join(" & ") || `Seat ${seat.seat + 1}`;
  const winner = game.seats.find(({ seat }) => seat === game.winner);
  const totals = [...game.seats]
    .sort((a, b) => b.total - a.total)
    .map((seat) => `${name(seat)} ${withDoubt(number(seat.total), seat.sure)}`);
  const outcome = winner ? `${name(winner)} won in` : "unfinished after";
  return `Game ${index + 1}: ${outcome} ${count(game.hands, "hand")}. ${totals.join(", ")}.`;
}
