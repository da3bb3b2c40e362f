// What one person is looking at in a game: the hand, the moment, the zoom and the filters.

import { command, get, request } from "../api.js";
import { scoredSeats } from "../live.js";
import { VideoPlayer } from "./video-player.js";

const AROUND_SECONDS = 45;
const LAST_SECONDS = 20;
const LOOP_SECONDS = 2;
const STEER_MS = 600;

export class Viewer {
  review = null;
  detail = null;
  key = null;
  /** `{ x, y, span, turn }` in the picture's pixels, or null for all of it. */
  focus = null;
  overlays = true;
  filter = {};
  /** The seat whose score is open. */
  sumOf = null;
  /** A race that is being timed: its `card`, and `marks` from each seat to its time. */
  timing = null;
  /** Whether the next tap on the picture marks a seat. */
  marking = false;

  #detailFor;
  #steering;

  /** `hand` is 0 where a recording has none. `redraw` brings the page up to date. */
  constructor(id, hand, redraw) {
    Object.assign(this, { id, hand, redraw });
    this.player = new VideoPlayer(this, () => this.#onframe());
  }

  get game() {
    return this.review.game;
  }

  /** The seats that have a name or a score. Cards that only looked like a deal leave a seat with neither. */
  get seats() {
    const scored = scoredSeats(this.game);
    return this.game.seats.filter((seat) => seat.players.length > 0 || scored.includes(seat));
  }

  get segments() {
    return this.review.segments;
  }

  get segment() {
    return this.segments.findLast(({ start }) => start <= this.player.t + 0.001) ?? this.segments[0];
  }

  get scored() {
    return this.game.hands[this.hand - 1];
  }

  get moments() {
    return this.detail?.number === this.hand ? this.detail.moments : [];
  }

  get selected() {
    return this.moments.find(({ key }) => key === this.key);
  }

  path(route, query = {}) {
    return `games/${this.id}/review/${route}?${new URLSearchParams({ hand: this.hand, ...query })}`;
  }

  async refresh() {
    const { hand } = this;
    const review = await get(`games/${this.id}/review?hand=${hand}`);
    if (hand !== this.hand && !review.recording) return;
    this.review = review;
    if (review.recording && this.player.picture) this.hand = this.#handAt(this.player.targetTime);
    const wanted = `${this.hand} ${review.revision}`;
    if (this.scored && wanted !== this.#detailFor) {
      this.detail = await get(`games/${this.id}/review/hands/${this.hand}`);
      this.#detailFor = wanted;
    }
  }

  /** The address that leads back to what is showing. */
  get address() {
    const what = this.selected?.key ?? (this.sumOf === null ? "at" : `seat-${this.sumOf}`);
    return `#/review/${this.id}/${this.hand}/${what}/${Math.ceil(this.player.targetTime * 1e4) / 1e4}`;
  }

  /** Start at what an address names: a moment's key, a seat's score or its cards, or the last seconds of live play. */
  begin(what = "", time = "") {
    const t = Number.isFinite(Number.parseFloat(time)) ? Number.parseFloat(time) : null;
    const moment = this.moments.find(({ key }) => key === what);
    const [topic, seat] = what.split("-");
    if (moment) return this.select(moment, t ?? moment.t);
    if (topic === "seat") this.sumOf = Number(seat);
    if (topic === "last" && this.segments.length) {
      return this.player.play(Math.max(this.segments.at(-1).end - LAST_SECONDS, this.segments.at(-1).start));
    }
    this.seek(t ?? this.scored?.span[0] ?? 0);
    if (topic === "watch" && this.segments.length) {
      this.focus = this.detail?.seats[seat] ?? null;
      this.player.play();
    }
  }

  async goToHand(hand, t = this.game.hands[hand - 1].span[0]) {
    this.player.pause();
    Object.assign(this, { hand, key: null, focus: null, timing: null });
    this.player.loop = null;
    if (this.review.recording) this.seek(t);
    await this.refresh();
    this.seek(t);
  }

  seek(t) {
    const { player } = this;
    if (player.loop && (t < player.loop[0] || t > player.loop[1])) player.loop = null;
    if (this.segments.length) player.seek(t);
    else player.t = t;
    if (this.isHost && this.review.recording?.progress.share < 1) {
      clearTimeout(this.#steering);
      const steer = () => request("PUT", `games/${this.id}/review/playhead`, { t: Math.max(t, 0) }).catch(() => {});
      this.#steering = setTimeout(steer, STEER_MS);
    }
    this.redraw();
  }

  select(moment, t = moment.t) {
    Object.assign(this, { key: moment.key, focus: moment.focus, timing: null });
    this.player.pause();
    this.player.loop = null;
    this.seek(t);
  }

  toggleLoop() {
    const { player } = this;
    const t = this.selected && Math.abs(this.selected.t - player.t) < 3 ? this.selected.t : player.t;
    player.loop = player.loop ? null : [Math.max(t - LOOP_SECONDS, this.segment.start), t + LOOP_SECONDS];
    if (player.loop) player.play(player.loop[0]);
    this.redraw();
  }

  change(changes) {
    Object.assign(this, changes);
    this.redraw();
  }

  /** What a decision is about, as of when its form was opened. In a recording, the time alone may settle the hand. */
  about(moment) {
    return { hand: this.scored?.id ?? null, t: Math.max(moment?.t ?? this.player.t, 0) };
  }

  decide({ hand, ...decision }) {
    return command(this.game, "decide", { hand, decision });
  }

  undo(entry) {
    return command(this.game, "undo", { entry }, `undo-${this.id}-${entry}`);
  }

  #handAt(t) {
    const apart = ({ span: [start, end] }) => Math.max(start - t, t - end);
    const near = this.game.hands.filter((hand) => apart(hand) <= AROUND_SECONDS || !hand.watched);
    return near.sort((a, b) => apart(a) - apart(b))[0]?.number ?? 0;
  }

  #onframe() {
    const hand = this.review.recording ? this.#handAt(this.player.targetTime) : this.hand;
    if (hand !== this.hand) {
      this.hand = hand;
      dispatchEvent(new Event("changed"));
    }
    this.redraw({ pictureOnly: this.player.playing });
  }
}
