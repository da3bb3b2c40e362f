// One game, from the history.

import { address, command, get, send } from "../api.js";
import { confirmDelete } from "../dialog.js";
import { h } from "../dom.js";
import { button, menu, panel, seatName } from "../parts/common.js";
import { countForm } from "../parts/counts.js";
import { flags } from "../parts/flags.js";
import { whoSatWhere } from "../parts/guesses.js";
import { notes } from "../parts/remarks.js";
import { sum } from "../parts/scoreboard.js";
import { typedMark } from "../parts/seat-count.js";
import { scorePanels } from "../parts/sheet.js";
import { canChange } from "../rights.js";
import { signed, when, withDoubt } from "../words.js";

export const tab = "history";
export const refreshMs = 3000;

export async function load(_live, id) {
  const [game, videos] = await Promise.all([get(`games/${id}`), get(`games/${id}/videos`)]);
  return { game, videos };
}

export function view(live, { game, videos }) {
  const mayChange = canChange(live, game);
  const link = (format, label) =>
    h("a.button", { href: `/api/v1/games/${game.id}/export?format=${format}`, download: true }, label);
  const exports = [
    link("csv", "Spreadsheet (CSV)"),
    menu("For developers", link("json", "JSON"), link("notation", "Notation")),
  ];
  return [
    h("div.headline", {}, h("h1", {}, when(game.started)), h("p", {}, game.outcome)),
    mayChange && whoSatWhere(game),
    mayChange &&
      h(
        "div.row.apart",
        {},
        h("div.row", {}, h("span.muted", {}, "Export"), exports),
        live.role === "host" && hostButtons(live, game, videos),
      ),
    h("div.panels", {}, scorePanels(game, null, mayChange)),
    game.hands.filter((hand) => hand.stage !== "playing").map((hand) => handPanel(live, game, hand, videos)),
  ];
}

function hostButtons(live, game, videos) {
  const resume = async () => {
    if (await command(game, "continue_game")) location.hash = "#/play";
  };
  const remove = () => {
    location.hash = "#/history";
    return command(game, "delete_game");
  };
  const deleteVideo = () => send("DELETE", `games/${game.id}/videos`);
  return h(
    "div.row",
    {},
    game.id !== live.game.id &&
      game.winner === null &&
      !game.demo &&
      !game.recorded &&
      game.rules.name !== "score sheet" &&
      button("Continue this game", resume),
    videos.length > 0 &&
      button("Delete video…", () => confirmDelete("Delete this game's video?", "Its scores are kept.", deleteVideo)),
    button("Delete game…", () => confirmDelete("Delete this game?", "Its scores and its video go for good.", remove)),
  );
}

function handPanel(live, game, hand, videos) {
  const link = ({ name }, index) =>
    h(
      "a",
      { href: address(`games/${game.id}/videos/${name}`), target: "_blank" },
      index ? `Part ${index + 1}` : "Watch the video",
    );
  return panel(
    `Hand ${hand.number}`,
    h(
      "div.sums",
      {},
      hand.scores
        .filter(({ blank }) => !blank)
        .map((score) =>
          h(
            "div",
            {},
            h(
              "h3.row.apart",
              {},
              seatName(game.seats[score.seat]),
              h("span", {}, withDoubt(signed(score.score), score.sure), typedMark(hand, score)),
            ),
            sum(game, score),
          ),
        ),
    ),
    canChange(live, game) && countForm(game, hand),
    flags(live, game, hand),
    notes(hand),
    h(
      "div.row",
      {},
      h("a.button", { href: `#/review/${game.id}/${hand.number}` }, "Review"),
      videos.filter((video) => video.hand === hand.id).map(link),
    ),
  );
}
