import { z } from "zod";
import { hashToInteger } from "../common/hash.js";
import { SIZES } from "../engine/board.js";
import { findJumpFrom, getSquaresWithNotes, type Layout } from "../engine/layout.js";
import { FINISHES, type Rules, SIDES } from "../engine/rules.js";

const squareSchema = z.int().min(1);

const layoutSchema: z.ZodType<Layout> = z
  .object({
    size: z.int().min(SIZES.min).max(SIZES.max),
    jumps: z.array(z.tuple([squareSchema, squareSchema])),
    notes: z.record(z.string(), z.string()),
    stops: z.array(squareSchema).optional(),
  })
  .refine(
    (layout) =>
      layout.jumps.every(
        ([from, to], index) => from !== to && to <= layout.size && from < (layout.jumps[index + 1]?.[0] ?? layout.size),
      ) &&
      getSquaresWithNotes(layout).every((square) => square >= 1 && square <= layout.size) &&
      (layout.stops ?? []).every((square) => square <= layout.size && !findJumpFrom(layout, square)),
  );

const rulesSchema: z.ZodType<Rules> = z.object({
  finish: z.enum(FINISHES),
  sides: z.int().min(SIDES.min).max(SIDES.max),
  again: z.boolean(),
  enter: z.boolean(),
  bump: z.boolean(),
  pick: z.boolean().default(false),
});

/** A layout and the rules that it is played with. */
export const boardConfigSchema = z.object({ layout: layoutSchema, rules: rulesSchema });
export type BoardConfig = z.infer<typeof boardConfigSchema>;

/** The hash input for a layout. Modals and confirmations hold the hash across releases, so this must not change. */
export function serializeLayoutForHash({ size, jumps, notes, stops }: Layout): unknown[] {
  const tasks = Object.entries(notes).filter(([square]) => !jumps.some(([from]) => from === Number(square)));
  const jumpEntries = jumps.map(([from, to]) => (notes[from] ? [from, to, notes[from]] : [from, to]));
  return [...jumpEntries, ...tasks, ...(size === SIZES.default ? [] : [size]), ...(stops ? [{ stops }] : [])];
}

export function hashLayout(layout: Layout): number {
  return hashToInteger(serializeLayoutForHash(layout));
}

/** The hash input for rules. It omits `pick` while that is off, so that earlier releases give the same hash. */
export function serializeRulesForHash(rules: Rules): object {
  return { ...rules, pick: rules.pick || undefined };
}
