// Shows a game's video as pictures that the server picks by time. A video element would not do: it cannot be sent to
// an exact frame, and cannot play every file.

import { request, sleep } from "../api.js";
import { Sound } from "./sound.js";

const SHARPEN_MS = 800; // Fetching the original any sooner could hold up the next step.
const FRAME_MS = 1000 / 30;

export class VideoPlayer {
  /** The time of the frame that shows, and its picture. */
  t = 0;
  picture = null;
  trouble = null;
  playing = false;
  speed = 1;
  muted = false;
  /** The times to repeat, as `[from, to]`, or null. */
  loop = null;
  /** How many pixels across the picture must have. */
  width = 1280;

  #jobs = [];
  #busy = false;
  #sharpening = false;
  #timer;
  #anchor;

  /** `footage` has `path(route, query)` and `segments`. `onframe` is called for each new picture, and each stop. */
  constructor(footage, onframe) {
    this.footage = footage;
    this.onframe = onframe;
    this.sound = new Sound(footage);
  }

  /** Where the player is, or is about to be. */
  get targetTime() {
    return this.#jobs[0]?.t ?? this.t;
  }

  seek(t) {
    if (this.playing) return this.#runFrom(t);
    this.#jobs = [{ t, step: 0 }];
    this.#work();
  }

  step(direction) {
    this.pause();
    // A key that is held down asks faster than a slow file can answer.
    if (this.#jobs.length < 8) this.#jobs.push({ step: direction });
    this.#work();
  }

  play(from = this.targetTime) {
    const [start, end] = this.loop ?? [this.footage.segments[0].start, this.footage.segments.at(-1).end];
    this.playing = true;
    this.#jobs = [];
    this.#runFrom(from < start || from > end - 0.05 ? start : from);
    this.#work();
  }

  pause() {
    this.playing = false;
    this.sound.stop();
  }

  setSpeed(speed) {
    this.speed = speed;
    if (this.playing) this.#runFrom(this.t);
  }

  /** Seconds from the frame at `t` to its neighbour. */
  async frameSeconds(t) {
    const [before, after] = await Promise.all([-1, 1].map((step) => this.#fetch({ t, step, width: 16 })));
    return Math.max(t - before.t, after.t - t, 0.001);
  }

  #runFrom(t) {
    this.#anchor = { t, at: performance.now() };
    if (!this.muted) this.sound.play(() => this.#clock(), this.speed);
  }

  #clock() {
    return this.#anchor.t + ((performance.now() - this.#anchor.at) / 1000) * this.speed;
  }

  /** The time to show now. Playing skips the gaps between files, and stops or loops at the end. */
  #due() {
    const t = this.#clock();
    const segment = this.footage.segments.find(({ end }) => t <= end);
    if (this.loop && (t > this.loop[1] || !segment)) this.#runFrom(this.loop[0]);
    else if (!segment) this.pause();
    else if (t < segment.start) this.#runFrom(segment.start);
    return this.#clock();
  }

  async #work() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    while (this.playing || this.#jobs.length) {
      const [job] = this.#jobs;
      const pace = job ? null : sleep(FRAME_MS);
      try {
        const { t = this.t, step = 0 } = job ?? { t: this.#due() };
        const frame = await this.#fetch({ t, step, width: this.width });
        // A frame that was on its way at a pause is dropped, so that what was showing stays.
        if (job || this.playing || t > this.footage.segments.at(-1).end) Object.assign(this, frame, { trouble: null });
      } catch (error) {
        this.trouble = error.message;
        this.pause();
      }
      if (this.#jobs[0] === job) this.#jobs.shift();
      this.onframe();
      await pace;
    }
    this.#busy = false;
    this.#timer = setTimeout(() => this.#sharpen(), SHARPEN_MS);
  }

  /** A frame that people dwell on is fetched again, whole, from the original file. */
  async #sharpen() {
    if (this.#sharpening || this.#busy || !this.picture) return;
    const { t } = this;
    this.#sharpening = true;
    const frame = await this.#fetch({ t }).catch(() => null);
    this.#sharpening = false;
    if (this.t !== t) return this.#sharpen();
    if (frame && !this.#busy) this.picture = frame.picture;
    this.onframe();
  }

  async #fetch(query) {
    const response = await request("GET", this.footage.path("frame", query));
    return { t: Number(response.headers.get("X-Time")), picture: await createImageBitmap(await response.blob()) };
  }
}
