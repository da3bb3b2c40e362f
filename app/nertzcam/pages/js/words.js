// How things are said on the pages.

const PLAIN = { lake: "middle", Lake: "Middle", waste: "Turned", river: "Work piles", stream: "stock" };
const PROPER = { lake: "lake", Lake: "Lake", waste: "Waste", river: "River", stream: "stream" };

export const KEEP_PILES = "Keep your Nertz piles aside";
export const SWEEP = "OK to sweep";

export const BUILT_IN = new Map([
  ["casual", "Casual"],
  ["nna", "Tournament (NNA)"],
]);

/** A casual table has plainer names for the piles. */
export function words(game) {
  return game.plain_words ? PLAIN : PROPER;
}

export function number(value) {
  return value < 0 ? `−${-value}` : `${value}`;
}

export function signed(value) {
  return value > 0 ? `+${value}` : number(value);
}

/** A figure that could be wrong always carries a question mark. */
export function withDoubt(text, sure) {
  return sure ? text : `${text}?`;
}

/** The question that is put to the whole table, if there is one. */
export function callQuestion(hand) {
  return hand.questions.find(({ topic }) => topic === "caller" || topic === "called");
}

/** The first count that a seat is asked for. */
export function countQuestion(hand, seat) {
  return hand.questions.find((asked) => asked.seat === seat && isAboutCounts(asked));
}

export function isAboutCounts({ topic }) {
  return ["lake", "nertz_left", "counts"].includes(topic);
}

/** What the table should do to settle a hand's doubts, or an empty string. */
export function doubtPrompt(game, hand) {
  if (hand.mark === "void") return "";
  if (hasGuesses(game) && hand.watched) return "Say whose cards are whose.";
  const piles = { nertz_left: "your Nertz pile", lake: `your cards in the ${words(game).lake}`, counts: "both piles" };
  const requests = Object.entries(piles).map(([topic, pile]) => {
    const names = game.seats.filter(({ seat }) => countQuestion(hand, seat)?.topic === topic).map(({ name }) => name);
    return names.length > 0 && `${list(names)}, please count ${pile}.`;
  });
  const call = callQuestion(hand);
  const aboutCall = call && (call.doubt === "card_returned" ? "Say whether the call stands." : "Say who called.");
  return [aboutCall, ...requests].filter(Boolean).join(" ");
}

/** Whether the camera has found rows of cards, and no one has said whose they are. */
export function hasGuesses(game) {
  return game.seats.some(({ guessed }) => guessed);
}

/** Whether a figure, which is a seat's score or its standing, may be someone else's. It is then not shown. */
export function isGuess(seat, figure = seat) {
  return seat.guessed && !figure.sure;
}

export function total(seat) {
  return isGuess(seat) ? "?" : withDoubt(number(seat.total), seat.sure);
}

export function isSettled(hand) {
  return hand.mark === "void" || (!callQuestion(hand) && hand.scores.every((score) => score.sure));
}

/** How a seat's deal and start differ from the rules'. */
export function handicaps({ rules }, seat) {
  return [
    seat.nertz_pile !== rules.nertz_pile && `Deals ${seat.nertz_pile}`,
    seat.stream_turn !== rules.stream_turn && `Turns ${seat.stream_turn}`,
    seat.head_start > 0 && `Head start ${seat.head_start}`,
  ].filter(Boolean);
}

/** Which partner has the stream. Between hands, it also says that they are to swap. */
export function runner(game, seat) {
  if (!seat.runner) return "";
  const last = game.hands.at(-1);
  const swap = game.customs.partners_swap && last?.counted && game.winner === null;
  return `${swap ? "Swap: " : ""}${seat.runner} turns the ${words(game).stream}`;
}

export function rulesName(name) {
  return BUILT_IN.get(name) ?? name;
}

export function count(amount, noun) {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function list(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

export function when(date) {
  return new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function bytes(amount) {
  return amount < 1e9 ? `${Math.ceil(amount / 1e6)} MB` : `${(amount / 1e9).toFixed(1)} GB`;
}

/** `date` is as in 2025-03-31, which is a day wherever the reader is. */
export function day(date) {
  return new Date(`${date}T12:00`).toLocaleDateString(undefined, { dateStyle: "full" });
}
