// Read the scores aloud on the laptop.

import { doubtPrompt, isSettled, KEEP_PILES, SWEEP } from "./words.js";

let spoken = null;

/** Some browsers' voices send the text to a server, so only those on this computer are used. */
export function localVoice() {
  const voices = globalThis.speechSynthesis?.getVoices() ?? [];
  const english = voices.filter((voice) => voice.localService && voice.lang.startsWith("en"));
  return english.find((voice) => voice.default) ?? english[0];
}

export function announce(live) {
  const text = announcement(live.game);
  if (spoken !== null && text !== spoken) say(live, text);
  spoken = text;
}

/** It cuts short whatever was being said. */
export function say({ role, speak }, text) {
  const voice = role === "host" && speak && localVoice();
  if (!voice) return;
  speechSynthesis.cancel();
  if (text) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice }));
}

export function announcement(game) {
  const hand = game.hands.at(-1);
  if (!hand || hand.stage === "playing" || hand.mark === "void") return "";
  const name = (score) => game.seats[score.seat].name;
  if (!isSettled(hand)) return `${KEEP_PILES}. ${doubtPrompt(game, hand)}`;
  const scores = hand.scores.map(
    (score) => `${name(score)}, ${score.score < 0 ? "minus " : ""}${Math.abs(score.score)}.`,
  );
  return [...scores, game.winner === null ? `${SWEEP}.` : game.outcome].join(" ");
}
