// The frame around every screen, and the loop that keeps it current.
//
// A screen is a module with `view(live, data)`, and perhaps `load(live, ...parts of its address)`, which fetches
// `data` again every `refreshMs` and after each change. It may name the `tab` that it belongs under.

import { stayAwake } from "./awake.js";
import { h, render } from "./dom.js";
import { currentHand, latest } from "./live.js";
import { notice } from "./parts/common.js";
import { Countdown } from "./parts/countdown.js";
import { sweepSign } from "./parts/headline.js";
import { acceptDrops } from "./review/upload.js";
import * as game from "./screens/game.js";
import * as history from "./screens/history.js";
import * as play from "./screens/play.js";
import * as player from "./screens/player.js";
import * as recordings from "./screens/recordings.js";
import * as review from "./screens/review.js";
import * as setup from "./screens/setup.js";
import * as tv from "./screens/tv.js";
import { announce } from "./voice.js";

const SCREENS = { play, setup, history, game, player, recordings, review, tv };
const TABS = { play: "Play", recordings: "Review", setup: "Set-up", history: "History", tv: "TV view" };
const POLL_MS = 250;

let live = null;
let trouble = null;
let loaded = {};
/** The address at which people came to the screen. Review then keeps the address bar up to date with its moment. */
let address = location.hash;
let turn = 0;
let timer;

function route() {
  const [name, ...parts] = address.slice(2).split("/");
  const allowed = Object.hasOwn(SCREENS, name) && (name !== "setup" || live.role === "host");
  return allowed ? { name, parts } : { name: "play", parts: [] };
}

async function refresh({ reload = false } = {}) {
  const mine = ++turn;
  clearTimeout(timer);
  if (reload) loaded.at = -Infinity;
  try {
    const now = await latest(live);
    if (mine !== turn) return;
    if (live && hasJustBegun(now.game, live.game) && route().name === "setup") location.hash = "#/play";
    if (live && route().name === "play" && stageOf(now.game) !== stageOf(live.game)) scrollTo(0, 0);
    live = now;
    if (!location.hash) location.replace(live.role === "host" && live.camera.state === "off" ? "#/setup" : "#/play");
    await load();
    trouble = null;
  } catch (error) {
    trouble = error.message;
  }
  if (mine !== turn) return;
  timer = setTimeout(refresh, document.hidden || trouble ? 4 * POLL_MS : POLL_MS);
  draw();
}

/** The first play takes the laptop to the scoreboard, since the host has sat down by then. */
function hasJustBegun(game, before) {
  const isPlaying = ({ hands }) => hands.at(-1)?.stage === "playing";
  return isPlaying(game) && !isPlaying(before) && game.hands.length === 1;
}

/** It changes when a hand begins or ends. What people must read then is at the top of the page. */
function stageOf({ hands }) {
  return `${hands.length} ${hands.at(-1)?.stage === "playing"}`;
}

async function load() {
  const hash = address;
  const { name, parts } = route();
  const screen = SCREENS[name];
  if (loaded.hash === hash && performance.now() < loaded.at + screen.refreshMs) return;
  const mine = turn;
  const data = await screen.load?.(live, ...parts);
  if (mine === turn) loaded = { hash, data, at: performance.now() };
}

function draw() {
  render(live ? page() : h("main", {}, notice("warning", trouble)), document.getElementById("page"));
  if (live) announce(live);
}

function page() {
  const { name } = route();
  const screen = SCREENS[name];
  const isScoreboard = name === "play" || name === "tv";
  const troubles = [trouble, ...live.troubles, isScoreboard && live.camera.message].filter(Boolean);
  return [
    name !== "tv" && header(screen.tab ?? name),
    h(
      "main",
      { key: name, class: `${name}-screen`, "data-stale": Boolean(trouble) },
      troubles.length > 0 && notice("warning", ...troubles.map((text) => h("p", {}, text))),
      !isScoreboard && (live.may_be_called || currentHand(live.game)?.stage === "called") && sweepSign(live),
      loaded.hash === address && screen.view(live, loaded.data),
    ),
    h(Countdown, { live }),
  ];
}

function header(current) {
  const tabs = Object.entries(TABS).filter(([name]) => name !== "setup" || live.role === "host");
  return h(
    "header.masthead",
    {},
    h("span.brand", {}, h("img", { src: "/static/icon.svg", alt: "" }), h("span", {}, "nertzcam")),
    h(
      "nav",
      {},
      tabs.map(([name, label]) =>
        h("a", { href: `#/${name}`, "aria-current": name === current ? "page" : null }, label),
      ),
    ),
    h("span.camera-state", { "data-state": live.camera.state }, cameraState(live)),
  );
}

function cameraState({ referee, camera: { state, recording } }) {
  if (state === "live" && !referee) return "Referee off";
  if (state === "live") return recording ? "Recording" : "Watching";
  return { connecting: "Connecting", ended: "Video ended", off: "No camera" }[state] ?? "Camera lost";
}

addEventListener("changed", () => refresh({ reload: true }));
addEventListener("redraw", draw);
addEventListener("hashchange", () => {
  address = location.hash;
  loaded = {};
  scrollTo(0, 0);
  refresh();
});
addEventListener("keydown", (event) => live && SCREENS[route().name].onKey?.(event, live));
// A button that kept the focus after a click would take the space bar, which is for calling Nertz.
addEventListener(
  "click",
  ({ detail, target }) => detail && target.closest("#page :is(button, a, summary)")?.blur(),
  true,
);
addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.firstChild.contains(target);
});
acceptDrops(() => live?.role === "host");
stayAwake();
refresh();
