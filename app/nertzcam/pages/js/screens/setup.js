// The host's screen: camera, decks, players, rules, phones and video.

import { get, send } from "../api.js";
import { confirmDelete } from "../dialog.js";
import { h } from "../dom.js";
import { presentSeats } from "../live.js";
import { cameraChoices, watchDemo } from "../parts/cameras.js";
import { tableCheck } from "../parts/check.js";
import { button, field, notice, panel, seatName, toggle } from "../parts/common.js";
import { deckLessons } from "../parts/decks.js";
import { whoSatWhere } from "../parts/guesses.js";
import { nextGame } from "../parts/lineup.js";
import { rulesChoice } from "../parts/rules.js";
import { addPlayer, editSeat } from "../parts/seats.js";
import { cameraCode, guestsCode } from "../parts/sharing.js";
import { picture } from "../parts/sight.js";
import { localVoice } from "../voice.js";
import { bytes, hasGuesses } from "../words.js";

export const refreshMs = 400;

const WEBCAMS_MS = 3000;
let webcams = { at: -Infinity };

export async function load() {
  if (performance.now() > webcams.at + WEBCAMS_MS)
    webcams = { names: await get("camera/webcams"), at: performance.now() };
  const [settings, sight, decks, rules] = await Promise.all(["settings", "camera/sight", "decks", "rules"].map(get));
  return { settings, sight, decks, rules };
}

export function view(live, { settings, sight, decks, rules }) {
  const isOn = live.camera.state !== "off";
  return [
    h(
      "div.row.apart",
      {},
      h("h1", {}, "Set up the table"),
      h("a.button", { href: "#/play", class: isOn && "primary" }, "Go to the scoreboard"),
    ),
    live.game.demo && notice("info", "The demo has its own players and rules. Choose a camera before you set yours."),
    isOn &&
      h(
        "div.columns",
        {},
        panel("What the camera sees", cameraView(live, settings, sight)),
        live.camera.state === "live" && live.referee && panel("Will it work?", tableCheck(live, sight)),
      ),
    h(
      "div.columns",
      {},
      h(
        "div.stack",
        {},
        panel(
          "Camera",
          !isOn && welcome(),
          cameraChoices(webcams.names, settings),
          isOn &&
            h(
              "div.row",
              {},
              button("Turn the camera off", () => send("DELETE", "camera"), { class: "small" }),
            ),
        ),
        panel("Decks", deckLessons(decks, live.camera)),
      ),
      h(
        "div.stack",
        {},
        panel("Players", players(live)),
        panel("Rules", rulesChoice(rules, live.game)),
        panel("Phones", guestsCode(settings)),
        panel("At the table", atTheTable(settings.options)),
        panel("Video", video(settings)),
      ),
    ),
  ];
}

function welcome() {
  if (webcams.names.length) return h("p", {}, "Choose the one that looks down on the table.");
  const text = h("p", {}, "No webcam is plugged in. A phone will do just as well, or you can see how it works first.");
  return notice("info", text, button("Watch the demo game", watchDemo, { class: "primary" }));
}

function cameraView(live, settings, sight) {
  const { state, message, size } = live.camera;
  const rate = sight.frame_rate ? `, ${Math.round(sight.frame_rate)} pictures a second` : "";
  return [
    message && notice(state === "connecting" ? "info" : "warning", message),
    settings.phone && state !== "live" ? cameraCode(settings) : size && picture(live, sight),
    whoSatWhere(live.game, live, sight),
    state === "live" && h("small.muted", {}, `${live.camera.name}: ${size.join(" × ")}${rate}`),
  ];
}

function players(live) {
  const seats = presentSeats(live);
  const naming = seats.length
    ? "Tap a seat to say who sits there."
    : "Pick them now, or name the seats as people deal.";
  return [
    h("p.muted", {}, hasGuesses(live.game) ? "Say whose cards are whose." : naming),
    live.camera.state === "off" && whoSatWhere(live.game),
    h(
      "div.row",
      {},
      seats.map((seat) => button(seatName(seat), () => editSeat(live, seat))),
      live.game.hands.length || live.game.demo
        ? button("Add a player…", () => addPlayer(live))
        : button("Pick players…", () => nextGame(live)),
    ),
  ];
}

function setter(name) {
  return (value) => send("PATCH", "settings/options", { [name]: value });
}

function atTheTable(options) {
  return [
    toggle("Let the camera referee", options.referee, setter("referee")),
    !options.referee &&
      h("p.muted", {}, "The camera only films. Entering its counts ends a hand, and keeps its video."),
    toggle("Hold flags until the hand ends", options.hold_flags, setter("hold_flags")),
    toggle("Read the scores aloud", options.speak, setter("speak")),
    options.speak &&
      !localVoice() &&
      notice("warning", "This browser has no English voice that works offline; try another."),
  ];
}

function video({ options, video_bytes: used, free_bytes: free }) {
  const onchange = async ({ target }) => {
    const isRefused = target.reportValidity() && !(await setter("video_gigabytes")(target.valueAsNumber));
    if (isRefused) target.value = options.video_gigabytes;
  };
  const budget = h("input", {
    type: "number",
    required: true,
    min: 0.1,
    max: 10000,
    step: 0.1,
    defaultValue: options.video_gigabytes,
    onchange,
  });
  const deleteAll = () =>
    confirmDelete("Delete all video?", "The scores are kept.", () => send("DELETE", "settings/video"));
  return [
    toggle("Save each hand's video and sound", options.save_video, setter("save_video")),
    h("progress", { max: options.video_gigabytes * 1e9, value: used, "aria-label": "Video budget used" }),
    h(
      "p.muted",
      {},
      `${bytes(used)} used, and ${bytes(free)} free on the disk. Over the budget, the oldest goes first.`,
    ),
    h("div.row.apart", {}, field("Budget in GB", budget), button("Delete all video…", deleteAll, { disabled: !used })),
  ];
}
