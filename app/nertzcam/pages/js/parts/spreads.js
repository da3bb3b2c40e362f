// The cards that seats lay out face up after the call, counted as they lie.

import { h, useEffect, useRef } from "../dom.js";
import { isWatching } from "../live.js";
import { count, countQuestion, list, words } from "../words.js";
import { colour, seatName } from "./common.js";
import { livePicture } from "./pictures.js";
import { cardName } from "./table.js";

const COUNTS = { lake: "lake", nertz: "nertz_left" };
const CHIME_HERTZ = 880;
const CHIME_SECONDS = 0.6;

export function laidOut(live, hand) {
  const isCounting = hand && hand.stage !== "playing" && hand.mark !== "void" && isWatching(live);
  return isCounting && h(LaidOut, { key: `${live.game.id} ${hand.id}`, live, hand });
}

function LaidOut({ live, hand }) {
  const { game, spreads } = live;
  useChime(hand.scores.filter((score) => score.sure && score.rests_on === "laid_out").length);
  const waiting = hand.scores.filter(({ seat, sure }) => !sure && spreads.every((spread) => spread.seat !== seat));
  if (waiting.length + spreads.length === 0) return null;
  const names = list(waiting.map(({ seat }) => game.seats[seat].name));
  return h(
    "section.laid-out",
    { "aria-label": "Cards laid out" },
    spreads.length > 0 && live.role === "host" && live.camera.size && picture(live),
    h(
      "ul",
      { role: "status" },
      spreads.map((spread) => line(game, hand, spread)),
      waiting.length > 0 && h("li", {}, `${names}: you can lay the cards out face up, and the camera will count them.`),
    ),
  );
}

/** Once a seat is sure, its score says how many there are, since that also knows of any card that is hidden. */
function line(game, hand, { seat, kind, count: seen }) {
  const score = hand.scores.find((each) => each.seat === seat);
  const cards = score?.sure ? score[COUNTS[kind]] : seen;
  return h(
    "li",
    { key: `${seat} ${kind}`, class: colour(seat) },
    seatName(game.seats[seat]),
    `: ${count(cards, "card")} in the ${kind === "lake" ? words(game).lake : "Nertz pile"}`,
    score?.sure ? h("strong.tick", { role: "img", "aria-label": "Counted" }, "✓") : advice(hand, seat, kind),
  );
}

function advice(hand, seat, kind) {
  const { topic, doubt, card } = countQuestion(hand, seat) ?? {};
  if (topic !== "counts" && topic !== COUNTS[kind]) return "";
  const missing = doubt === "spread_short" && kind === "lake" ? `One ${cardName(card)} is missing. ` : "";
  return `? ${missing}Slide them further apart.`;
}

function picture({ camera, spreads }) {
  const { url } = livePicture("camera/picture", 500);
  const [width, height] = camera.size;
  return h(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The table, with each spread outlined" },
    url && h("image", { href: url, width, height }),
    spreads.map(({ seat, outline }) => h("polygon", { class: colour(seat), points: outline.join(" ") })),
  );
}

/** Sounds whenever one more seat is ticked. */
function useChime(ticked) {
  const before = useRef(ticked);
  useEffect(() => {
    if (ticked > before.current) chime();
    before.current = ticked;
  }, [ticked]);
}

function chime() {
  const audio = new AudioContext();
  const [tone, volume] = [new OscillatorNode(audio, { frequency: CHIME_HERTZ }), new GainNode(audio, { gain: 0.3 })];
  volume.gain.setTargetAtTime(0, 0, CHIME_SECONDS / 5);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  setTimeout(() => audio.close(), 1000 * CHIME_SECONDS);
}
