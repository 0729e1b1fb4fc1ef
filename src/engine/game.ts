import { type Board, getJumpKind, START } from "./board.js";
import { Refusal } from "./refusal.js";
import { checkRules, computeMove, DEFAULT_RULES, type MoveResult, type Rules } from "./rules.js";

const MAX_PLAYERS = 1_000_000;

export interface Player {
  /** 1-based, in turn order. */
  readonly id: number;
  position: number;
  /** An inactive player keeps their position and is skipped. */
  out: boolean;
}

export interface Move extends MoveResult {
  player: number;
  value: number;
  from: number;
  /** The ids of the players sent back to `START`. */
  bumped: number[];
}

/** Sequences the turns. Movement is delegated to the board and the rules. */
export class Game {
  readonly board: Board;
  /** The index in `players` of the player who rolls next. */
  turn: number;
  readonly #rules: Rules;
  /** Created lazily, so that the constructor takes constant time for any number of players. */
  readonly #players: Player[];
  readonly #playerCount: number;

  /** `players` is a player count for a new game, or the players of a game to resume at `turn`. */
  constructor(board: Board, players: number | Player[], rules: Partial<Rules> = {}, turn = 0) {
    if (!Array.isArray(players) && (!Number.isInteger(players) || players < 1 || players > MAX_PLAYERS)) {
      throw new Refusal(`A game takes 1 to ${MAX_PLAYERS} players, not ${players}.`);
    }
    this.board = board;
    this.#rules = { ...DEFAULT_RULES, ...rules };
    checkRules(this.#rules);
    [this.#players, this.#playerCount] = Array.isArray(players) ? [players, 0] : [[], players];
    this.turn = turn;
  }

  /** Frozen by the first roll. */
  get rules(): Rules {
    return this.#rules;
  }

  get players(): Player[] {
    return this.#ensurePlayers(this.#playerCount);
  }

  /** A winning roll does not advance `turn`, so only the current player can be the winner. */
  get winner(): Player | undefined {
    const player = this.#players[this.turn];
    return player?.position === this.board.size ? player : undefined;
  }

  roll(value: number): Move & { line: string } {
    if (this.winner) throw new Refusal(`Player ${this.winner.id} has already won. Start a new game to roll again.`);
    if (!Number.isInteger(value) || value < 1) throw new Refusal(`Roll a whole number from 1 up, not ${value}.`);
    if (!Object.isFrozen(this.#rules)) checkRules(this.#rules);
    Object.freeze(this.#rules);
    this.board.freeze();

    const players = this.#ensurePlayers(this.turn + 2);
    const player = players[this.turn]!;
    const from = player.position;
    const { landed, to, again } = computeMove(this.board, this.#rules, from, value);
    const bumped = this.#rules.bump && to !== from ? this.#bumpPlayers(to) : [];
    player.position = to;
    if (to !== this.board.size && !again) this.turn = getNextTurnIndex(players, this.turn);

    const line = formatResultLine({ player: player.id, landed, to }, to === this.board.size);
    return { player: player.id, value, from, landed, to, again, bumped, line };
  }

  #ensurePlayers(minCount: number): Player[] {
    const players = this.#players;
    while (players.length < Math.min(minCount, this.#playerCount)) {
      players.push({ id: players.length + 1, position: START, out: false });
    }
    return players;
  }

  #bumpPlayers(square: number): number[] {
    const bumped = this.#players.filter((other) => !other.out && other.position === square);
    for (const other of bumped) other.position = START;
    return bumped.map((other) => other.id);
  }
}

/** Returns the index of the next player after `turn` who is not `out`, or `turn` if there is none. */
export function getNextTurnIndex(players: readonly Pick<Player, "out">[], turn: number): number {
  for (let offset = 1; offset < players.length; offset++) {
    const index = (turn + offset) % players.length;
    if (!players[index]!.out) return index;
  }
  return turn;
}

export function formatResultLine(
  { player, landed, to }: Pick<Move, "player" | "landed" | "to">,
  isWin: boolean,
): string {
  if (isWin) return `Player ${player} wins!`;
  return `Player ${player} -> ${to}${to === landed ? "" : ` (${getJumpKind(landed, to)})`}`;
}
