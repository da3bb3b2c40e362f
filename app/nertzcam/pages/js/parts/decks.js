// Teaching the readers an odd deck, and forgetting what they have learned.

import { request, send } from "../api.js";
import { confirmDelete } from "../dialog.js";
import { h } from "../dom.js";
import { count } from "../words.js";
import { button, fileButton, notice } from "./common.js";

const TEACHING_MS = 120_000;

let studying = false;
/** The outcome of each picture that was last sent for teaching, as a tone and a sentence. */
let outcomes = [];

export function deckLessons({ cards, trouble }, camera) {
  const fromTable = () => teach([["decks/table"]]);
  const fromPhotos = (files) =>
    teach(files.map((file) => [`decks/photos?${new URLSearchParams({ name: file.name })}`, file]));
  return [
    h(
      "p.muted",
      {},
      "Your decks are learned as you play. If one is read badly, lay it out face up, with each suit in one row from " +
        "ace to king and no cards touching.",
    ),
    trouble && notice("warning", trouble),
    h(
      "div.stack.tight",
      { role: "status" },
      outcomes.map(([tone, text]) => notice(tone, text)),
      studying && notice("info", "Studying the cards…"),
    ),
    !studying &&
      h(
        "div.row",
        {},
        camera.state === "live" && button("Teach from the camera", fromTable),
        fileButton("Teach from photos…", "image/*,.heic", fromPhotos),
        (cards > 0 || trouble) && button("Forget…", forget),
        cards > 0 && h("span.muted", {}, `${count(cards, "card")} learned`),
      ),
  ];
}

async function teach(pictures) {
  [studying, outcomes] = [true, []];
  for (const [path, photo] of pictures) {
    try {
      const outcome = await (await request("POST", path, photo, TEACHING_MS)).json();
      outcomes.push(["good", outcome]);
    } catch (error) {
      outcomes.push(["warning", error.message]);
    }
  }
  studying = false;
}

function forget() {
  confirmDelete("Forget every deck?", "All that was learned from photos, play and corrections goes.", () => {
    outcomes = [];
    return send("DELETE", "decks");
  });
}
