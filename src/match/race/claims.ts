import { MINUTE_MS } from "../../common/time.js";
import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import type { EventOf } from "../core/events.js";
import { ActionableError } from "../core/guards.js";
import type { Actor, Seat } from "../core/schemas.js";
import { isOver } from "../core/state.js";
import { createRaceEvent, type RaceEvent } from "./events.js";
import {
  hasConflictOfInterest,
  requireActorSeat,
  requireNotSeatMember,
  requireRaceNotOver,
  requireRunning,
  requireSeatById,
} from "./guards.js";
import {
  createUndoFields,
  getPendingTask,
  getSeatProgress,
  getSeatsWithPendingClaims,
  resolveRaceSettings,
} from "./queries.js";
import type { RaceMatch } from "./state.js";

export interface ClaimRequest {
  channelId: string;
  text?: string;
  hasProof?: boolean;
  /** Makes it a moderator's claim for that seat, which needs no review. */
  seatId?: number;
  /** For a modal, the `pendingTaskEventIndex` of the task that it was opened for. */
  taskEventIndex?: number;
  /** The `queuedAt` of the pending claim whose queue position the claimant has agreed to give up. */
  requeueConfirmation?: number;
}

/** For this long, a further claim for the last square keeps its position. Any longer, and an empty one could reserve the win. */
const LAST_SQUARE_AMENDMENT_MS = 10 * MINUTE_MS;

/** Returns whether a claim made now goes to the back of the queue. Throws the question if that has not been confirmed. */
export function requireRequeueConfirmed(match: RaceMatch, seat: Seat, { now }: Actor, confirmation?: number): boolean {
  const { claim, pendingTaskEventIndex } = getSeatProgress(match, seat);
  if (!claim || seat.position !== match.board.layout.size || now - claim.queuedAt <= LAST_SQUARE_AMENDMENT_MS)
    return false;
  if (confirmation === claim.queuedAt) return true;
  throw new ActionableError(
    t`Your claim for the last square is over ten minutes old, so a new one goes to the back of the queue. Add to it anyway?`,
    t`Confirm`,
    "race done",
    { matchId: match.id, taskEventIndex: pendingTaskEventIndex, requeueConfirmation: claim.queuedAt },
  );
}

/** Returns the seat `seatId`, or else the actor's own, if `actor` may claim its task now. */
export function requireClaimableSeat(match: RaceMatch, actor: Actor, seatId?: number): Seat {
  requireRunning(match, actor.now);
  const seat = seatId === undefined ? requireActorSeat(match, actor) : requireSeatById(match, seatId);
  if (seatId !== undefined) requireNotSeatMember(actor, seat);
  if (getSeatProgress(match, seat).pendingTaskEventIndex !== undefined) return seat;
  throw new Refusal(t`Player ${seat.id} has no task to do just now. Use \`/snl board\` to see what is next.`);
}

export function planClaim(match: RaceMatch, actor: Actor, request: ClaimRequest): RaceEvent[] {
  const { seatId, taskEventIndex, requeueConfirmation, ...claim } = request;
  const seat = requireClaimableSeat(match, actor, seatId);
  const { pendingTaskEventIndex, lastRoll } = getSeatProgress(match, seat);
  // A teammate may have moved the seat while the modal was open or the proof was downloading.
  if ((taskEventIndex ?? pendingTaskEventIndex) !== pendingTaskEventIndex || (lastRoll?.timestamp ?? 0) > actor.now) {
    throw new Refusal(t`Your seat has moved on since you began that claim. Use \`/snl board\` to see its task.`);
  }
  const isApproved = seatId !== undefined || resolveRaceSettings(match).taskMode === "trust" || undefined;
  if (seatId !== undefined) requireFirstOnLastSquare(match, seat);
  const isRequeued = (!isApproved && requireRequeueConfirmed(match, seat, actor, requeueConfirmation)) || undefined;
  return [
    createRaceEvent(actor, {
      kind: "claimed",
      ...createUndoFields(match, seat),
      task: getPendingTask(match, seat),
      isApproved,
      isRequeued,
      isByModerator: seatId !== undefined || undefined,
      ...claim,
    }),
  ];
}

/** Returns the seat whose pending claim is event `claimIndex`, if `actor` may give that verdict on it. */
export function requireReviewableSeat(
  match: RaceMatch,
  actor: Actor,
  claimIndex: number | undefined,
  isApproved: boolean,
): Seat {
  requireRaceNotOver(match);
  const seat = getSeatsWithPendingClaims(match).find(
    (each) => getSeatProgress(match, each).claim?.eventIndex === claimIndex,
  );
  if (!seat)
    throw new Refusal(t`That claim has been decided or replaced. Use \`/snl race queue\` to see what is waiting.`);
  if (isApproved) requireNotSeatMember(actor, seat, getSeatProgress(match, seat).claim?.actor.id);
  requireFirstOnLastSquare(match, seat);
  return seat;
}

export function planClaimReview(
  match: RaceMatch,
  actor: Actor,
  claimIndex: number | undefined,
  isApproved: boolean,
  text?: string,
): RaceEvent[] {
  const seat = requireReviewableSeat(match, actor, claimIndex, isApproved);
  return [
    createRaceEvent(actor, {
      kind: "claimReviewed",
      ...createUndoFields(match, seat),
      task: getPendingTask(match, seat),
      isApproved,
      text,
    }),
  ];
}

/** Prefers the oldest claim that `actor` can approve, so that one which they cannot does not block the rest. */
export function findNextSeatToReview(match: RaceMatch, actor: Actor): Seat | undefined {
  const seats = isOver(match) ? [] : getSeatsWithPendingClaims(match);
  const isOnLastSquare = ({ position }: Seat): boolean => position === match.board.layout.size;
  const isOwn = (seat: Seat): boolean =>
    hasConflictOfInterest(actor, seat, getSeatProgress(match, seat).claim?.actor.id);
  return (
    seats.find((seat) => !isOwn(seat) && (!isOnLastSquare(seat) || seat === seats.find(isOnLastSquare))) ?? seats[0]
  );
}

/** Finishers rank by when they claimed, not by when they were reviewed. */
function requireFirstOnLastSquare(match: RaceMatch, seat: Seat): void {
  const { size } = match.board.layout;
  const first = getSeatsWithPendingClaims(match).find(({ position }) => position === size);
  if (seat.position !== size || !first || first.id === seat.id) return;
  throw new Refusal(t`Player ${first.id} claimed the last square earlier. Decide that first, in \`/snl race queue\`.`);
}

/** Reverts `claim`, which is event `eventIndex`, unless its seat has changed since. For a proof that could not be posted. */
export function planClaimRollback(
  match: RaceMatch,
  claim: EventOf<RaceEvent, "claimed">,
  eventIndex: number,
): RaceEvent[] {
  const { timestamp, actor, seatId, previousState, isApproved } = claim;
  const progress = match.state.seatProgress[seatId - 1];
  if ((isApproved ? progress?.lastEventIndex : progress?.claim?.eventIndex) !== eventIndex) return [];
  return [{ timestamp, actor, kind: "undone", undoneEventKind: "claimed", seatId, previousState }];
}
