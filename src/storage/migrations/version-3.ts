import { z } from "zod";

type Fields = Record<string, unknown>;

/** Converts the fields that `shape` lists, where present, and then renames the keys in `names`. Others are kept. */
function renameKeys(names: Record<string, string>, shape: z.ZodRawShape = {}): z.ZodType<Fields> {
  const renameEntry = ([key, value]: [string, unknown]): [string, unknown] => [names[key] ?? key, value];
  return z
    .looseObject(shape)
    .partial()
    .transform((fields) => Object.fromEntries(Object.entries(fields).map(renameEntry)));
}

function renameValues(names: Record<string, string>): z.ZodType<string> {
  return z.string().transform((value) => names[value] ?? value);
}

const holder = renameKeys({}, { kind: renameValues({ person: "user", nobody: "erased" }) });
const roll = renameKeys({ how: "source" });
const raceSettings = renameKeys({ every: "cooldownHours", tasks: "taskMode", days: "durationDays" });
const options = renameKeys({ hosted: "isHosted", amongFriends: "isPrivateChannel" });
const seat = renameKeys(
  {
    out: "isInactive",
    missed: "missedTurnCount",
    ranked: "isRanked",
    kickedRival: "hasKickedRival",
    last: "lastMove",
    turns: "turnCount",
    wins: "winCount",
  },
  { holder },
);
const statistics = renameKeys({
  rolls: "rollCount",
  turns: "turnCount",
  opener: "firstSeatId",
  firstDie: "firstRollSource",
  anyTyped: "hasManualRoll",
  climb: "longestLadder",
  fall: "longestSnake",
});

const seatProgress = renameKeys(
  {
    last: "lastEventIndex",
    rolled: "lastRoll",
    waitsFrom: "cooldownStartedAt",
    again: "hasExtraRoll",
    owes: "pendingTaskEventIndex",
  },
  {
    rolled: renameKeys({ n: "eventIndex", at: "timestamp", by: "actor" }),
    // Version 2 derived the sort key of a claim from its event index.
    claim: renameKeys({ n: "eventIndex", at: "queuedAt", by: "actor", tier: "sortKey" }).transform((claim) => ({
      sortKey: 1000 * Number(claim.eventIndex),
      ...claim,
    })),
    finish: renameKeys({ tier: "sortKey", at: "timestamp" }),
  },
);

const ROUND_NAMES = { turn: "turnIndex", roundOver: "isRoundOver" };
const TURN_NAMES = { since: "turnStartedAt", nudgedAt: "reminderSentAt", latest: "latestRequest", undo: "undoPoint" };
const RACE_NAMES = { terms: "settings", paused: "isPaused", events: "eventCount", lanes: "seatProgress" };
const state = renameKeys(
  { ...ROUND_NAMES, ...TURN_NAMES, ...RACE_NAMES, waits: "erasedUserCooldowns" },
  {
    latest: renameKeys({ by: "userId", unshown: "omittedRollCount" }, { rolls: z.array(roll) }),
    undo: renameKeys({ ...ROUND_NAMES, tally: "statistics" }, { tally: statistics, seats: z.array(seat) }),
    terms: raceSettings,
    lanes: z.array(seatProgress),
  },
);

// Version 2 did not record who had made a board or a hosted game, and protected them all from replacement.
const board = renameKeys(
  { prepared: "isEdited", onTrial: "isProvisional" },
  { origin: renameValues({ standby: "implicitDefault" }) },
).transform((fields) => ({ ...fields, isProtected: (fields.origin === "custom" && fields.isEdited) || undefined }));
const matchOptions = options.transform((fields) => ({ ...fields, isProtected: fields.isHosted || undefined }));

const match = z
  .looseObject({ board, options: matchOptions, seats: z.array(seat), order: state, tally: statistics })
  .transform(({ activeAt, kicked, order, tally, ...fields }) => ({
    ...fields,
    mode: order.kind,
    lastActivityAt: activeAt,
    kickedUserHashes: kicked,
    state: { ...order, isEmptiedByKick: tally.emptiedByKick },
    statistics: tally,
  }));

const eventKind = renameValues({
  opened: "raceOpened",
  rolled: "raceRolled",
  edited: "boardEdited",
  hosted: "hostChanged",
  nudged: "reminderSent",
  takenBack: "rollUndone",
  restyled: "optionsUpdated",
  forgotten: "userErased",
  configured: "settingsUpdated",
  cleared: "seatsCleared",
  reassigned: "seatReassigned",
  judged: "claimReviewed",
});

const entry = renameKeys(
  {
    at: "timestamp",
    by: "actor",
    seat: "seatId",
    person: "user",
    terms: "settings",
    was: "previousState",
    what: "undoneEventKind",
    follows: "isContinuation",
    deserted: "hasNoPlayers",
    approved: "isApproved",
  },
  {
    kind: eventKind,
    what: eventKind,
    holder,
    holders: z.array(holder),
    options,
    roll,
    terms: raceSettings,
    rematch: renameKeys({ first: "firstSeatId", vacant: "vacantSeatIds" }),
    was: renameKeys({ lane: "progress" }, { lane: seatProgress }),
  },
).transform((fields) => {
  // Both modes had the kinds `opened` and `rolled`. Only a race's had settings or a previous state.
  if (fields.kind === "raceOpened" && !fields.settings) return { ...fields, kind: "turnsOpened" };
  if (fields.kind === "raceRolled" && !fields.previousState) return { ...fields, kind: "turnRolled" };
  if (fields.kind === "raceRolled") return { ...fields, seatId: (fields.roll as Fields | undefined)?.player };
  return fields.kind === "optionsUpdated" ? { ...fields, ...(fields.options as Fields) } : fields;
});

const log = renameKeys({ game: "matchId", pages: "pageCount" }, { tail: z.array(entry) });

export const VERSION_2_TO_3: Record<string, z.ZodType<object>> = {
  channel: renameKeys(
    { table: "match", kept: "boardHistory", raceLog: "retainedLog", recent: "recentRequestIds" },
    { table: match, kept: z.array(renameKeys({ generated: "isGenerated" })), log, raceLog: log },
  ),
  log: renameKeys({}, { entries: z.array(entry) }),
  boards: renameKeys({ unfiled: "unmigratedBoards" }),
  shelf: renameKeys({}, { boards: z.array(renameKeys({ jumps: "jumpCount" })) }),
  settings: renameKeys({ staff: "moderatorRoleId" }),
  scores: z
    .looseObject({ scores: z.array(z.unknown()) })
    .transform(({ scores, inParts }) => (inParts ? { leaders: scores } : { leaders: [], unpartitionedScores: scores })),
};
