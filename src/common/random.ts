import { randomInt } from "node:crypto";

export function rollFairDie(sides: number): number {
  return randomInt(1, sides + 1);
}
