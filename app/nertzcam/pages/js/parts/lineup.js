// Who plays the next game, and by which rules.

import { command, useFetched } from "../api.js";
import { ask } from "../dialog.js";
import { h, useState } from "../dom.js";
import { button } from "./common.js";
import { PeoplePicker, peopleIn } from "./people.js";
import { RulesField } from "./rules.js";

const MOST_PEOPLE = 12;
const WAYS = { same: "Same players", rotate: "Rotate partners", pick: "Pick players" };

export function nextGame({ game, role }) {
  const isFirst = game.hands.length === 0;
  ask({
    title: isFirst ? "Who is playing?" : "Next game",
    action: "Start",
    body: [h(Lineup, { game, first: isFirst ? "pick" : "same" }), role === "host" && h(RulesField, { game })],
    async submit(form) {
      const teams = await teamsIn(game, form);
      const rules = form.get("rules") === game.rules.name ? null : form.get("rules");
      return teams !== false && command(game, "next_game", { teams, rules });
    },
  });
}

/** The teams that the form gives: null for the same players, and false if the form cannot be used. */
async function teamsIn(game, form) {
  const way = form.get("way");
  if (way !== "pick") return way === "same" ? null : rotated(playing(game));
  const people = await peopleIn(game, form, MOST_PEOPLE);
  return people ? grouped(people, form.has("in_teams")) : false;
}

function Lineup({ game, first }) {
  const now = playing(game);
  const [way, setWay] = useState(first);
  const [chosen, choose] = useState(now.flat());
  const [inTeams, setInTeams] = useState(now.some((team) => team.length > 1));
  const people = useFetched("people");
  const canRotate = now.filter((team) => team.length > 1).length > 1;
  const ways = Object.entries(WAYS).filter(([name]) => name !== "rotate" || canRotate);
  const label = (id) => people?.find((person) => person.id === id)?.label ?? "…";
  const names = (teams) => teams.map((team) => team.map(label).join(" & "));
  const seats = {
    same: game.seats.filter((seat) => seat.playing).map(({ name }) => name),
    rotate: names(rotated(now)),
    pick: names(grouped(chosen, inTeams)),
  }[way];
  const teamsBox = { type: "checkbox", name: "in_teams", checked: inTeams, onchange: () => setInTeams(!inTeams) };
  return [
    h("input", { type: "hidden", name: "way", value: way }),
    (game.hands.length > 0 || canRotate) &&
      h(
        "div.row",
        {},
        ways.map(([name, text]) => button(text, () => setWay(name), { "aria-pressed": `${name === way}` })),
      ),
    way === "pick" && [
      h(PeoplePicker, { game, people, chosen, choose, most: MOST_PEOPLE, enterAdds: true }),
      h("label.toggle", {}, h("input", teamsBox), "Teams of two, in the order picked"),
      chosen.length > 1 &&
        h(
          "div.row",
          {},
          button("Start the picking again", () => choose([]), { class: "small" }),
        ),
    ],
    h(
      "ol.lineup",
      { "aria-label": "Seats" },
      seats.map((name) => h("li", {}, h("bdi", {}, name))),
    ),
  ];
}

function playing(game) {
  return game.seats.filter((seat) => seat.playing && seat.people.length > 0).map((seat) => seat.people);
}

function grouped(people, inTeams) {
  const size = inTeams ? 2 : 1;
  return Array.from({ length: Math.ceil(people.length / size) }, (_, seat) =>
    people.slice(seat * size, (seat + 1) * size),
  );
}

/** One player stays and the rest move round a circle, so everyone partners everyone before any pair comes again. */
export function rotated(teams) {
  const pairs = teams.filter((team) => team.length === 2);
  if (pairs.length < 2) return teams;
  const [stays, ...moving] = [...pairs.map(([first]) => first), ...pairs.map(([, second]) => second).reverse()];
  const circle = [stays, moving.at(-1), ...moving.slice(0, -1)];
  return [...pairs.map((_, seat) => [circle[seat], circle.at(-1 - seat)]), ...teams.filter((team) => team.length < 2)];
}
