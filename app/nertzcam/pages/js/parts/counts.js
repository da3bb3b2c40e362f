// The one form for a hand's counts, on the page or in a dialog. It sends only what was typed on this device, so
// everyone may fill it in at once.

import { command, get } from "../api.js";
import { ask } from "../dialog.js";
import { h, useEffect, useState } from "../dom.js";
import { callQuestion, isSettled } from "../words.js";
import { button, choice, notice, seatName } from "./common.js";
import { whoShouted } from "./flags.js";
import { peopleIn, SeatPicker } from "./people.js";
import { blankScore, seatCount, seatFields } from "./seat-count.js";

const MARKS = { counts: "Counts", warm_up: "Warm-up: does not count", void: "Void: does not count" };
const MAX_SEATS = 12;
const REFRESH_MS = 1000;

/** The form on the page, for as long as the hand has something to settle. */
export function countForm(game, hand) {
  return hand.stage !== "playing" && h(OnThePage, { key: `${game.id} ${hand.id}`, game, hand });
}

/** The form in a dialog, where saving it unchanged confirms the camera's counts. With `only`, it has that seat alone. */
export function correctHand(game, hand, only = null) {
  ask({
    title: `Count hand ${hand.number}`,
    body: h(InADialog, { game, hand, only }),
    submit: (form) => save(game, hand, form),
  });
}

/** The form for a hand that the camera did not see. The first save adds the hand. */
export function countNextHand(game) {
  const scores = game.seats.filter(({ playing }) => playing).map(({ seat }) => blankScore(seat));
  correctHand(game, { ...game.next_hand, scores, callers: [], questions: [] });
}

async function save(game, hand, form) {
  const newcomer = form.has("newcomer") ? await peopleIn(game, form) : undefined;
  const said = JSON.parse(form.get("said"));
  return newcomer !== null && command(game, "correct_hand", { hand: hand.id, ...said, newcomer });
}

function OnThePage({ game, hand }) {
  const [round, setRound] = useState(0);
  const [isTyping, setTyping] = useState(false);
  // What someone is typing stays, even if the others settle the hand meanwhile.
  if (isSettled(hand) && !isTyping) return null;
  const clear = () => {
    setTyping(false);
    setRound(round + 1);
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await save(game, hand, new FormData(event.target))) clear();
  };
  return h(
    "form.count-form.stack",
    { "aria-label": `Count hand ${hand.number}`, onsubmit, "data-typing": isTyping },
    h(Counts, { key: round, game, hand, only: null, setTyping }),
    h("div.row.saving", {}, h("button.primary", {}, "Save"), isTyping && button("Cancel", clear)),
  );
}

/** A dialog is not redrawn with the page, so it fetches what the others save. */
function InADialog({ game: first, hand, only }) {
  const [game, setGame] = useState(first);
  useEffect(() => {
    const refresh = () => get(`games/${first.id}`).then(setGame, () => {}); // The page reports a lost connection.
    refresh();
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return h(Counts, { game, hand: game.hands.find(({ id }) => id === hand.id) ?? hand, only, confirms: hand.watched });
}

function Counts({ game, hand, only, confirms, setTyping }) {
  const [typed, setTyped] = useState({});
  const [plays, setPlays] = useState({});
  const [isNet, setNet] = useState(() => hand.scores.every(({ points }) => points !== null));
  const [mark, setMark] = useState(null);
  const isWhole = only === null;

  const scoreOf = (seat) => hand.scores.find((score) => score.seat === seat);
  const numbers = [...game.seats.keys(), game.seats.length].filter((seat) => seat < MAX_SEATS);
  const rows = numbers
    .filter((seat) => (isWhole ? (plays[seat] ?? scoreOf(seat)) : seat === only))
    .sort((a, b) => isMine(game.seats[b]) - isMine(game.seats[a]))
    .map((seat) => seatCount(game, hand, scoreOf(seat) ?? blankScore(seat), typed[seat] ?? {}, { isNet, isWhole }));
  const seatsWith = (test) => rows.filter(test).map(({ seat }) => seat);
  const said = {
    counts: rows.map(({ counts }) => counts).filter(Boolean),
    claims: seatsWith(({ claim }) => claim === true),
    disclaims: seatsWith(({ claim }) => claim === false),
    left_out: numbers.filter((seat) => plays[seat] === false && scoreOf(seat)),
    mark,
  };
  const isUnchanged = Object.values(said).every((part) => !part?.length);
  useEffect(() => setTyping?.(!isUnchanged), [isUnchanged]);
  if (confirms && isUnchanged) said.counts = rows.map(({ shown }) => shown).filter(Boolean);

  const callers = seatsWith(({ called }) => called).length;
  const fields = (row) =>
    seatFields(game, row, {
      callers,
      change: (changes) => setTyped((all) => ({ ...all, [row.seat]: { ...all[row.seat], ...changes } })),
      leave: isWhole && !row.score.took_part && (() => setPlays({ ...plays, [row.seat]: false })),
    });
  const absent = numbers.filter((seat) => !rows.some((row) => row.seat === seat));
  const netBox = { type: "checkbox", checked: isNet, onchange: () => setNet(!isNet) };
  return [
    isWhole && whoCalled(game, hand),
    isWhole && confirms && whoShouted(game, hand),
    h("div.seat-counts", {}, rows.map(fields)),
    rows.some(({ seat }) => !game.seats[seat]) && h("div.stack", {}, h(SeatPicker, { game })),
    h(
      "details.count-options",
      { open: hand.mark !== "counts" || null },
      h("summary", {}, "Options"),
      h(
        "div.row",
        {},
        h("label.toggle", {}, h("input", netBox), "One score each"),
        isWhole && adding(game, absent, (seat) => setPlays({ ...plays, [seat]: true })),
        isWhole &&
          choice("This hand", "mark", Object.entries(MARKS), mark ?? hand.mark, {
            onchange: ({ target }) => setMark(target.value),
          }),
      ),
    ),
    h("input", { type: "hidden", name: "said", value: JSON.stringify(said) }),
  ];
}

/** Whether this phone has said that it belongs to the seat. */
function isMine(seat) {
  return Boolean(seat) && [...seat.people, `seat ${seat.seat}`].includes(localStorage.getItem("me"));
}

/** The answer is sent at once, and by itself. */
function whoCalled(game, hand) {
  const asked = callQuestion(hand);
  if (!asked) return null;
  const answer = (label, callers) => button(label, () => command(game, "correct_hand", { hand: hand.id, callers }));
  const others = hand.callers.filter((seat) => !asked.seats.includes(seat));
  const answers =
    asked.doubt === "card_returned"
      ? [answer("It stands", hand.callers), answer("It does not", others)]
      : [
          hand.may_have_called.map((seat) => answer(seatName(game.seats[seat]), [seat])),
          asked.seats.length > 1 && answer("A dead heat", asked.seats),
          answer("No one", []),
        ];
  return notice("warning", h("p", {}, asked.text), h("div.row", {}, answers));
}

function adding(game, absent, add) {
  const options = absent
    .filter((seat) => game.seats[seat]?.people.length !== 0)
    .map((seat) => [seat, game.seats[seat]?.name ?? "Someone else"]);
  const select = { value: "", onchange: ({ target }) => add(Number(target.value)) };
  return choice("Add a player", "added", [["", "Choose…"], ...options], "", select);
}
