import { Game } from "../../engine/game.js";
import { getCachedBoard } from "../../engine/layout.js";
import type { Actor, Die, Roll } from "../core/schemas.js";
import { isOver } from "../core/state.js";
import { createTurnEvent, type TurnEvent } from "./events.js";
import { chooseForSeat, type DieChoice, throwDicePair } from "./pick.js";
import { reduceTurnMatch } from "./reducer.js";
import { getCurrentSeat, type TurnMatch } from "./state.js";
import { isAutomatic } from "./timeouts.js";

/** Builds the events of one request. Each roll depends on the last, so it reduces them on a copy of the match. */
export class RollSequenceBuilder {
  readonly events: TurnEvent[];
  readonly #actor: Actor;
  readonly #die: Die;
  readonly #rolls: Roll[] = [];
  #match: TurnMatch;
  #appliedCount = 0;

  constructor(match: TurnMatch, actor: Actor, die: Die, events: TurnEvent[]) {
    this.events = events;
    this.#match = match;
    this.#actor = actor;
    this.#die = die;
  }

  /** The match after `events`. It is lazy, since most requests have one roll and never read the result. */
  get match(): TurnMatch {
    while (this.#appliedCount < this.events.length)
      this.#match = reduceTurnMatch(this.#match, this.events[this.#appliedCount++]!);
    return this.#match;
  }

  addRoll(source: Roll["source"], { value, ...choice }: DieChoice = this.#chooseDie()): Roll {
    const { seats, board, state } = this.match;
    const players = seats.map(({ id, position, isInactive }) => ({ id, position, out: isInactive }));
    const game = new Game(getCachedBoard(board.layout), players, board.rules, state.turnIndex);
    const { player, from, landed, to, again, bumped } = game.roll(value);
    const roll = { player, value, from, landed, to, again, bumped, source, ...choice };
    const isContinuation = this.#rolls.length > 0 || undefined;
    this.events.push(createTurnEvent(this.#actor, { kind: "turnRolled", roll, isContinuation }));
    this.#rolls.push(roll);
    return roll;
  }

  /** Throws one die or, under `pick`, picks for a seat whose user is not choosing. */
  #chooseDie(): DieChoice {
    const { board } = this.match;
    if (!board.rules.pick) return { value: this.#die(board.rules.sides) };
    const seat = getCurrentSeat(this.match)!;
    return chooseForSeat(board, seat, seat.pendingDice?.[0] ?? throwDicePair(board, this.#die));
  }

  /** Includes any extra rolls. */
  addTurn(source: Roll["source"]): void {
    while (this.addRoll(source).again);
  }

  /** Adds at most one round, so that a match of absent players cannot play to its end in one request. */
  addAutomaticTurns(): void {
    for (;;) {
      const seat = getCurrentSeat(this.match);
      if (!seat || isOver(this.match) || !isAutomatic(seat) || this.#rolls.some(({ player }) => player === seat.id))
        return;
      this.addTurn("automatic");
    }
  }
}
