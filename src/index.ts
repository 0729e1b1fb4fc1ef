export { Board, type JumpKind, type Landing } from "./engine/board.js";
export { Game, type Move, type Player } from "./engine/game.js";
export { Refusal } from "./engine/refusal.js";
export { DEFAULT_RULES, type Rules } from "./engine/rules.js";
export { type Instruction, runGame } from "./engine/run-game.js";
