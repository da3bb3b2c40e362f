// The buttons under the scoreboard: the next step, and a menu of the rest.

import { command, send } from "../api.js";
import { ask } from "../dialog.js";
import { h, useLayoutEffect, useRef, useState } from "../dom.js";
import { currentHand, isNewDeal, isOpen, isWatching, presentSeats } from "../live.js";
import { hasGuesses, isSettled } from "../words.js";
import { button, choice, field, menu } from "./common.js";
import { countDown } from "./countdown.js";
import { correctHand, countNextHand } from "./counts.js";
import { nextGame } from "./lineup.js";
import { markButtons, warmUpReminder } from "./marking.js";
import { addPlayer } from "./seats.js";

const DOUBLE_TAP_MS = 900;

export function Controls({ live }) {
  const { game } = live;
  const hand = currentHand(game);
  const playing = hand?.stage === "playing";
  const all = actions(live);
  const shown = (playing ? shownInPlay(live) : [nextStep(live, hand)]).filter((name) => all[name]);
  const rest = Object.keys(all).filter((name) => all[name] && !shown.includes(name));
  const draw = (name) => {
    const [label, act] = all[name];
    const key = name === onSpaceBar(live) && h("kbd", { "aria-hidden": "true" }, "space");
    const props = { key: name, class: name === shown[0] && (name === "nertz" ? "nertz" : "primary") };
    return typeof act === "string" ? h("a.button", { ...props, href: act }, label) : button([label, key], act, props);
  };
  const marks = (hand || presentSeats(live).length > 0) && markButtons(game, isNewDeal(live) ? null : hand);
  return h(
    "footer.controls",
    { "data-playing": playing, "data-changed": useHasJustChanged(`${shown}`) },
    shown.map(draw),
    !playing && hint(live, hand, shown.length > 0),
    menu("More", rest.map(draw), marks),
  );
}

/** The second half of a double tap must not land on a button that took the first one's place. */
function useHasJustChanged(value) {
  const [isRecent, setRecent] = useState(false);
  const last = useRef(value);
  useLayoutEffect(() => {
    if (last.current === value) return;
    last.current = value;
    setRecent(true);
    const timer = setTimeout(() => setRecent(false), DOUBLE_TAP_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return isRecent;
}

/** The space bar presses the button that is labelled so, and no other. */
export function onSpace(event, live) {
  // A dialog keeps the focus for a moment after it closes.
  const isClosing = event.target.closest("dialog:not([open])");
  const isTaken = !isClosing && event.target.closest("button, a, input, select, summary, dialog");
  if (event.code !== "Space" || isTaken) return;
  event.preventDefault();
  const [, act] = actions(live)[onSpaceBar(live)] || [];
  if (!event.repeat) act?.();
}

function onSpaceBar({ game }) {
  return currentHand(game)?.stage === "playing" ? "nertz" : "go";
}

/** What can be done now, by name: a label, and a function or an address. */
function actions(live) {
  const hand = currentHand(live.game);
  return hand?.stage === "playing" ? inPlay(live, hand) : betweenHands(live, hand);
}

function inPlay(live, hand) {
  const { game, paused } = live;
  return {
    nertz: !paused && ["Nertz!", () => press(game, "nertz")],
    resume: paused && ["Resume play", () => press(game, "resume")],
    count: live.behind && !paused && ["Enter the counts", () => press(game, "nertz")],
    burn: live.burn && !paused && ["Burn together", () => countDown(live, "burn")],
    pause: !paused && ["Pause", () => press(game, "pause")],
    timeout: !paused && ["Timeout…", () => callTimeout(live)],
    end: ["End hand", () => press(game, "end")],
    replay: replay(live, hand),
  };
}

function shownInPlay({ paused, behind, burn }) {
  if (paused) return ["resume", "replay"];
  if (behind) return ["nertz", "count", "pause"];
  return burn ? ["nertz", "burn", "end"] : ["nertz", "pause", "replay"];
}

function betweenHands(live, hand) {
  const { game, role } = live;
  const seats = presentSeats(live);
  const isCounting = hand?.mark !== "void" && hand?.scores.some(({ blank }) => blank);
  const canStart = seats.length > 0 && !isOpen(hand) && !isCounting;
  const canFinish = !game.demo && game.winner === null && game.hands.some(({ counted }) => counted);
  const earlier = game.hands.find((each) => each !== hand && each.counted && !isSettled(each));
  return {
    go: canStart && ["Ready, go", () => countDown(live, "go")],
    count: canStart && !game.demo && ["Enter a hand…", () => countNextHand(game)],
    edit: hand && ["Change the counts…", () => correctHand(game, hand)],
    settle: earlier && [`Settle hand ${earlier.number}…`, () => correctHand(game, earlier)],
    resume: hand?.stage === "called" && ["Resume play…", () => press(game, "resume")],
    replay: hand && replay(live, hand),
    add: seats.length > 0 && ["Add a player…", () => addPlayer(live)],
    finish: canFinish && ["Finish now…", () => command(game, "finish_game")],
    next: !game.demo && [hand ? "Next game…" : "Pick players…", () => nextGame(live)],
    camera: role === "host" && !isWatching(live) && ["Choose a camera", "#/setup"],
    leave: role === "host" && game.demo && ["Leave the demo", () => send("DELETE", "camera")],
  };
}

/** The name of the one thing to do now. There is none while the page has a question, or cards are to be swept. */
function nextStep(live, hand) {
  const { game, camera } = live;
  if (game.demo && camera.state === "ended") return "camera";
  if (hasGuesses(game) && isWatching(live)) return null;
  if (game.winner !== null || presentSeats(live).length === 0) return "next";
  if (isNewDeal(live)) return "go";
  if (hand && !isSettled(hand)) return null;
  if (game.hands.some((each) => each.counted && !isSettled(each))) return "settle";
  return isWatching(live) ? "go" : "count";
}

function hint({ game, camera, role }, hand, hasStep) {
  const say = (text) => h("span.hint", {}, text);
  if (game.demo && camera.state === "ended") return say("That was the demo.");
  const isDone = hand?.stage === "called" && isSettled(hand) && !hasStep;
  return (role === "host" && warmUpReminder(game)) || (isDone && say("Sweep, and deal again."));
}

function replay({ game, camera }, hand) {
  return camera.state !== "off" && ["Last 20 s", `#/review/${game.id}/${hand.number}/last`];
}

function press(game, button, timeout) {
  return command(game, "press", { hand: currentHand(game).id, button, timeout });
}

function callTimeout(live) {
  ask({
    title: "Timeout",
    action: "Pause",
    body: [
      choice(
        "Called by",
        "seat",
        presentSeats(live).map(({ seat, name }) => [seat, name]),
      ),
      field("Reason", h("input", { name: "reason", maxlength: 200, required: true, autocomplete: "off" })),
    ],
    submit: (form) => press(live.game, "pause", { seat: Number(form.get("seat")), reason: form.get("reason") }),
  });
}
