// Past games, evening by evening, and the standings over any dates.

import { get } from "../api.js";
import { h } from "../dom.js";
import { field, panel, personLink, table } from "../parts/common.js";
import { Tally } from "../parts/tally.js";
import { Transfer } from "../parts/transfer.js";
import { count, day, list, number, withDoubt } from "../words.js";

export const refreshMs = 5000;

let dates = { since: "", until: "" };

export async function load() {
  const query = new URLSearchParams(Object.entries(dates).filter(([, date]) => date));
  const [history, people] = await Promise.all([get(`history?${query}`), get("people")]);
  return { ...history, people };
}

export function view(live, { evenings, standings, people }) {
  const isFiltered = dates.since || dates.until;
  const none = isFiltered ? "No game was played between those dates." : "Games appear here after their first hand.";
  const others = people.filter(({ id }) => !standings.some((standing) => standing.id === id));
  return [
    h(
      "div.row.apart",
      {},
      h("h1", {}, "History"),
      h(
        "form.row",
        { onreset: () => setDates({ since: "", until: "" }) },
        dateField("From", "since"),
        dateField("To", "until"),
        isFiltered && h("button", { type: "reset" }, "All dates"),
      ),
    ),
    h(
      "div.columns.history",
      {},
      h(
        "div.stack",
        {},
        panel(
          "Standings",
          standings.length ? records(standings) : h("p.muted", {}, "A game counts here once it is over."),
          others.length > 0 &&
            h(
              "p.row",
              {},
              h("span.muted", {}, "Other players:"),
              others.map(({ id, label }) => personLink(id, label)),
            ),
        ),
        live.role === "host" && panel("Take it with you", h(Transfer, {})),
      ),
      h(
        "div.stack",
        {},
        evenings.length ? evenings.map((one) => evening(one, live)) : panel("Games", h("p.muted", {}, none)),
      ),
    ),
  ];
}

function dateField(label, name) {
  // A year that is half typed is a date too, of the first century.
  const onchange = ({ target: { value } }) =>
    (!value || /^[12]\d{3}-/.test(value)) && setDates({ ...dates, [name]: value });
  return field(label, h("input", { type: "date", name, ref: keeping(name), onchange }));
}

/** The dates outlast a visit to a game, so the fields start with them. */
function keeping(name) {
  return (input) => input && input !== document.activeElement && Object.assign(input, { value: dates[name] });
}

function setDates(wanted) {
  dates = wanted;
  dispatchEvent(new Event("changed"));
}

function evening({ date, champions, games }, live) {
  const title = champions.length > 1 ? "Champions" : "Champion";
  return panel(
    day(date),
    champions.length > 0 && h("p.champion", {}, `${title}: `, h("b", {}, list(champions))),
    games.map((game) => entry(game, live)),
    live.role === "host" && h(Tally, { game: games[0] }),
  );
}

function entry(game, live) {
  const name = (seat) => seat.players.join(" & ") || `Seat ${seat.seat + 1}`;
  const ranked = [...game.seats].sort((a, b) => b.total - a.total);
  const winner = ranked.find((seat) => seat.seat === game.winner);
  const state = winner ? [h("bdi", {}, name(winner)), " won"] : game.id === live.game.id ? "In progress" : "Unfinished";
  const time = new Date(game.started).toLocaleTimeString(undefined, { timeStyle: "short" });
  return h(
    "a.entry",
    { key: game.id, href: `#/game/${game.id}` },
    h(
      "div.row.apart",
      {},
      h("strong", {}, game.demo ? "The demo" : state),
      h("span.muted", {}, `${time} · ${count(game.hands, "hand")}`),
    ),
    h(
      "div.row",
      {},
      ranked.map((seat) =>
        h("span", {}, h("bdi", {}, name(seat)), " ", h("b", {}, withDoubt(number(seat.total), seat.sure))),
      ),
    ),
  );
}

function records(standings) {
  const columns = {
    Player: ({ id, name }) => personLink(id, name),
    "Games won": (player) => `${player.games_won} of ${player.games}`,
    "Hands won": (player) => `${player.hands_won} of ${player.hands}`,
    Average: (player) => withDoubt(number(Math.round((10 * player.points) / player.hands) / 10), player.sure),
    Best: (player) => withDoubt(number(player.best_hand), player.sure),
  };
  return table(columns, standings);
}
