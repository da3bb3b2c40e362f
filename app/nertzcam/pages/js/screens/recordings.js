// Where a review starts: tonight's game, a recording, and who may rule.

import { get, send } from "../api.js";
import { h } from "../dom.js";
import { button, notice, panel } from "../parts/common.js";
import { invitation } from "../parts/sharing.js";
import { chooser, uploadProgress } from "../review/upload.js";
import { count } from "../words.js";

export const refreshMs = 1500;

export async function load({ role }) {
  const [recordings, settings] = await Promise.all([get("recordings"), role === "host" && get("settings")]);
  return { recordings, settings };
}

export function view({ role, game }, { recordings, settings }) {
  const hand = ({ number, flags }) =>
    entry(`${game.id}/${number}`, `Hand ${number}`, flags.length ? count(flags.length, "flag") : "");
  return [
    h("h1", {}, "Review"),
    role === "referee" && notice("good", "This is the referee's phone."),
    role === "host" &&
      h(
        "section.drop.stack",
        {},
        h("h2", {}, "Drop a video of a game here"),
        h(
          "p.muted",
          {},
          "Any phone's video will do, and it stays on this laptop. Several files together are one game.",
        ),
        uploadProgress() || chooser("Choose videos…", null, "primary"),
      ),
    h(
      "div.panels",
      {},
      panel(
        "This game",
        game.hands.length
          ? game.hands.toReversed().map(hand)
          : h("p.muted", {}, "Each hand that is played live appears here."),
        h("a", { href: "#/history" }, "Earlier games"),
      ),
      recordings.length > 0 && panel("Recordings", recordings.map(recording)),
      settings && panel("The referee's phone", refereePhone(settings)),
    ),
  ];
}

function entry(path, title, detail) {
  return h(
    "a.entry",
    { key: path, href: `#/review/${path}` },
    h("div.row.apart", {}, h("strong", {}, h("bdi", {}, title)), h("span.muted", {}, detail)),
  );
}

function recording({ id, titles, hands, progress }) {
  const unfinished = progress.state !== "copying" && progress.share < 1;
  return entry(
    id,
    titles.join(", "),
    unfinished ? `${Math.floor(100 * progress.share)}% analysed` : count(hands, "hand"),
  );
}

function refereePhone(settings) {
  const set = (on) => () => send("PUT", "settings/sharing", { role: "referee", on });
  if (settings.has_referee)
    return [notice("good", "A phone is the referee's."), h("div.row", {}, button("Take it back", set(false)))];
  if (!settings.referee) {
    return [
      h("p.muted", {}, "Rulings are made on this laptop. One phone can be trusted with them too."),
      h("div.row", {}, button("Choose a referee's phone", set(true))),
    ];
  }
  return [
    invitation(settings, settings.referee, h("p", {}, "The first phone to scan this can rule, edit plays and undo.")),
    h("div.row", {}, button("Cancel", set(false))),
  ];
}
