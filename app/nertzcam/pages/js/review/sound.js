// The sound that goes with the player's pictures, fetched ten seconds at a time.

import { request } from "../api.js";

const PIECE_SECONDS = 10;

let context;

export async function soundAt(footage, t) {
  const response = await request("GET", footage.path("sound", { t }));
  return new OfflineAudioContext(1, 1, 48_000).decodeAudioData(await response.arrayBuffer());
}

export class Sound {
  #sources = [];
  #turn = 0;

  constructor(footage) {
    this.footage = footage;
  }

  /** `clock` gives the time that should be sounding. */
  play(clock, speed) {
    this.stop();
    context ??= new AudioContext();
    context.resume();
    for (const ahead of [0, PIECE_SECONDS]) this.#queue(clock() + ahead, clock, speed, this.#turn);
  }

  stop() {
    this.#turn += 1;
    for (const source of this.#sources.splice(0)) source.stop();
  }

  async #queue(t, clock, speed, turn) {
    // The pictures go on without it, and say so themselves if the server has gone.
    const buffer = await soundAt(this.footage, t).catch(() => null);
    if (!buffer || turn !== this.#turn) return;
    const source = new AudioBufferSourceNode(context, { buffer, playbackRate: speed });
    const late = clock() - t;
    source.connect(context.destination);
    source.onended = () => turn === this.#turn && this.#queue(t + 2 * PIECE_SECONDS, clock, speed, turn);
    source.start(context.currentTime + Math.max(-late, 0) / speed, Math.max(late, 0));
    this.#sources = [...this.#sources.slice(-1), source];
  }
}
