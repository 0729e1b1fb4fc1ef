import { z } from "zod";

// A migration validates only the fields that it transforms. The current version's schema validates the rest.
const boardV1 = z.looseObject({ layout: z.array(z.tuple([z.int(), z.int(), z.string().optional()])) });
const seatV1 = z.looseObject({ owner: z.looseObject({}).optional() });
const matchV1 = boardV1.extend({ seats: z.array(seatV1), story: z.looseObject({}) });

function convertBoard({ layout, ...rest }: z.infer<typeof boardV1>): object {
  const notes = Object.fromEntries(layout.flatMap(([from, , note]) => (note ? [[from, note]] : [])));
  return { ...rest, layout: { size: 100, jumps: layout.map(([from, to]) => [from, to]), notes } };
}

function convertSeat({ owner, computer, ...seat }: z.infer<typeof seatV1>): object {
  const holder = owner ? { kind: "person", ...owner } : { kind: computer ? "computer" : seat.out ? "nobody" : "open" };
  return { ...seat, holder };
}

function convertMatch(old: z.infer<typeof matchV1>): object {
  const { id, revision, activeAt, stage, host, kicked, layout, rules, origin, prepared, style, pace, dice } = old;
  const { hosted, turn, round, roundOver, rolls, unshown, firstDie, anyTyped } = old;
  const latest = { by: old.lastRoller, rolls: old.latest, unshown };
  return {
    id,
    revision,
    activeAt,
    stage: stage === "open" ? (rolls === 0 ? "setup" : "playing") : stage,
    board: convertBoard({ layout, rules, origin, name: old.boardName, prepared, onTrial: old.swapped }),
    options: { style, pace, dice, hosted },
    host,
    // Version 1 counted rounds, but not each seat's turns.
    seats: old.seats.map((seat, index) => ({
      ...convertSeat(seat),
      turns: rolls === 0 ? undefined : Number(round) - (roundOver || stage === "won" || index < Number(turn) ? 0 : 1),
    })),
    kicked,
    order: { kind: "turns", turn, since: old.turnSince, round, roundOver, latest },
    tally: { ...old.story, rolls, firstDie, anyTyped },
  };
}

export const VERSION_1_TO_2: Record<string, z.ZodType<object>> = {
  channel: z
    .looseObject({ table: matchV1.optional(), previous: boardV1.optional(), older: boardV1.optional() })
    .transform(({ table, previous, older, recent }) => ({
      table: table && convertMatch(table),
      kept: [previous, older].filter((board) => board !== undefined).map(convertBoard),
      recent,
    })),
  boards: z
    .looseObject({ boards: z.array(boardV1) })
    .transform(({ boards, defaultName }) => ({ defaultName, unfiled: boards.map(convertBoard) })),
};
