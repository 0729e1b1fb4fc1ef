import { RESPONSE_TIMEOUT_MS } from "../../interactions/dispatcher.js";

/** A lower bound on the rate of Discord's clock relative to the local timer, which may run slightly fast. */
const MIN_CLOCK_RATE = 0.9999;
/** Two delivery delays that differ by less than this are considered equal. */
const DELAY_TOLERANCE_MS = 1000;

/** A timestamp on Discord's clock, and the local timer's value when it was received. */
interface ClockSample {
  timestamp: number;
  receivedAt: number;
}

function extrapolateTime({ timestamp, receivedAt }: ClockSample, localTime: number): number {
  return timestamp + (localTime - receivedAt) * MIN_CLOCK_RATE;
}

/**
 * A lower bound on Discord's current time. It uses Discord's timestamps and a monotonic timer, never the system clock,
 * which may be wrong by any amount.
 */
export class DiscordClock {
  readonly #getLocalTime: () => number;
  /** The sample of the interaction with the lowest delivery delay. */
  #fastestSample?: ClockSample;
  #headerSample?: ClockSample;
  #firstLateSample?: ClockSample;

  constructor(getLocalTime: () => number = () => performance.now()) {
    this.#getLocalTime = getLocalTime;
  }

  /** Records a `Date` header. A proxy may have set it, so it is used only for a replay when no other sample exists. */
  recordDateHeader(date: string | null): void {
    const timestamp = Date.parse(date ?? "");
    if (timestamp) this.#headerSample = { timestamp, receivedAt: this.#getLocalTime() };
  }

  /** A lower bound on Discord's time, from the ids of interactions alone; `undefined` until one has arrived. */
  get now(): number | undefined {
    return this.#fastestSample && extrapolateTime(this.#fastestSample, this.#getLocalTime());
  }

  /** Returns a lower bound on the age, in milliseconds, of a just-received interaction created at `timestamp`. */
  measureAge(timestamp: number, isReplayed: boolean): number {
    const sample = { timestamp, receivedAt: this.#getLocalTime() };
    const estimateAge = (reference: ClockSample): number => extrapolateTime(reference, sample.receivedAt) - timestamp;
    const referenceSample = this.#fastestSample ?? (isReplayed ? this.#headerSample : undefined);
    const ageMs = referenceSample ? estimateAge(referenceSample) : 0;

    // A backlog arrives in a burst. A constant delay instead means that `referenceSample` is wrong, so it is reset.
    const lateSample = this.#firstLateSample;
    const hasSameDelay = lateSample && Math.abs(estimateAge(lateSample)) < DELAY_TOLERANCE_MS;
    const isDelaySustained = hasSameDelay && timestamp - lateSample.timestamp >= RESPONSE_TIMEOUT_MS;
    if (ageMs <= 0 || (ageMs >= RESPONSE_TIMEOUT_MS && isDelaySustained)) {
      [this.#fastestSample, this.#firstLateSample] = [sample, undefined];
      return 0;
    }
    if (ageMs < RESPONSE_TIMEOUT_MS) this.#firstLateSample = undefined;
    else if (!hasSameDelay) this.#firstLateSample = sample;
    return ageMs;
  }
}
