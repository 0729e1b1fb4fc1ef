import { MINUTE_MS } from "../../common/time.js";
import { getSeat } from "../core/state.js";
import { createBotEvent, type RaceEvent } from "./events.js";
import { computeRaceStandings, getSeatProgress, getSeatsWithPendingClaims } from "./queries.js";
import type { Claim, FeedPost, RaceMatch, SeatProgress } from "./state.js";

/** A claim that was never reported as posted, as after a crash, is copied to the feed after its interaction expires. */
const POSTING_TIMEOUT_MS = 15 * MINUTE_MS;

function findOpenClaim(match: RaceMatch, { seatId, eventIndex, channelId }: FeedPost): Claim | undefined {
  const claim =
    match.stage !== "ended" && channelId === match.state.feed?.channelId && match.state.seatProgress[seatId - 1]?.claim;
  return claim && claim.eventIndex === eventIndex && !getSeat(match, seatId).isInactive ? claim : undefined;
}

function isCurrent({ messageId, closedBy, shownClosedBy }: FeedPost): boolean {
  return messageId !== undefined && closedBy === shownClosedBy;
}

/** Returns the posts that the feed has yet to show as they are, oldest first. */
export function getOutdatedPosts({ state }: RaceMatch, now: number): FeedPost[] {
  return (
    state.feedPosts?.filter((post) => !isCurrent(post) && now >= (post.postingSince ?? 0) + POSTING_TIMEOUT_MS) ?? []
  );
}

/**
 * Updates what the feed should show after `event`, which is event `eventIndex` and has been applied to `match`. The
 * messages are sent later, from this state, so a failure or a crash only delays them.
 */
export function reduceFeed(match: RaceMatch, event: RaceEvent, eventIndex: number): RaceMatch {
  const { feed, feedPosts: previousPosts = [] } = match.state;
  if (!feed && previousPosts.length === 0) return match;
  const posts = previousPosts.flatMap((previous) => {
    const post = applyPostEvent(previous, event, feed?.channelId);
    const isUndoneFinish = post?.isFinish && !match.state.seatProgress[post.seatId - 1]?.finish;
    if (!post || isUndoneFinish) return [];
    const next = { ...post, closedBy: findOpenClaim(match, post) ? undefined : (post.closedBy ?? eventIndex) };
    // A seat's latest verdict may be undone, so its post is kept until the seat's next claim.
    const isSuperseded = previousPosts.some(
      ({ seatId, eventIndex: other }) =>
        seatId === post.seatId &&
        other > post.eventIndex &&
        other !== match.state.seatProgress[seatId - 1]?.claim?.eventIndex,
    );
    const isRetired = post.channelId !== feed?.channelId;
    const isObsolete = isCurrent(next)
      ? next.closedBy !== undefined && (isSuperseded || isRetired || post.isFinish)
      : isRetired && !post.messageId;
    return isObsolete ? [] : next;
  });
  if (feed) {
    const { channelId } = feed;
    if (event.kind === "claimed" || event.kind === "seatFinished") {
      const details = event.kind === "claimed" ? { postingSince: event.timestamp } : { isFinish: true };
      const isOpen = event.kind === "claimed" && !event.isApproved;
      posts.push({
        channelId,
        seatId: event.seatId,
        eventIndex,
        closedBy: isOpen ? undefined : eventIndex,
        ...details,
      });
    } else if (event.kind === "undone" || event.kind === "feedChanged") {
      const candidates = getSeatsWithPendingClaims(match).map((seat) => ({
        channelId,
        seatId: seat.id,
        eventIndex: getSeatProgress(match, seat).claim!.eventIndex,
        originMessageId: getSeatProgress(match, seat).claim!.messageId,
        closedBy: undefined,
      }));
      posts.push(
        ...candidates.filter(
          (candidate) =>
            !posts.some((post) => post.eventIndex === candidate.eventIndex && post.channelId === channelId),
        ),
      );
    }
  }
  return { ...match, state: { ...match.state, feedPosts: posts } };
}

/** Returns `undefined` if `event` removes `post`. */
function applyPostEvent(post: FeedPost, event: RaceEvent, feedChannelId?: string): FeedPost | undefined {
  if (event.kind === "claimPosted" && event.claimIndex === post.eventIndex) {
    // A claim that was made in the feed is its own copy.
    return {
      ...post,
      postingSince: undefined,
      originMessageId: event.messageId,
      ...(event.channelId === feedChannelId && {
        messageId: event.messageId,
        shownClosedBy: post.closedBy === post.eventIndex ? post.closedBy : undefined,
      }),
    };
  }
  if (
    event.kind === "feedUpdated" &&
    event.post?.eventIndex === post.eventIndex &&
    event.post.channelId === post.channelId
  ) {
    return { ...post, messageId: event.post.messageId, shownClosedBy: event.post.closedBy };
  }
  const isRolledBack = event.kind === "undone" && event.undoneEventKind === "claimed" && event.seatId === post.seatId;
  return isRolledBack &&
    post.postingSince !== undefined &&
    post.eventIndex > (event.previousState.progress.claim?.eventIndex ?? 0)
    ? undefined
    : post;
}

/** Returns an event for each seat that has finished in `after` but not in `before`. */
export function planFinishes(before: RaceMatch, after: RaceMatch): RaceEvent[] {
  const isNew = (progress: SeatProgress, index: number): boolean =>
    progress.finish !== undefined && !before.state.seatProgress[index]?.finish;
  if (!after.state.seatProgress.some(isNew)) return [];
  return computeRaceStandings(after)
    .filter(({ seat }) => isNew(getSeatProgress(after, seat), seat.id - 1))
    .map(({ seat, rank }) => createBotEvent(after.lastActivityAt, { kind: "seatFinished", seatId: seat.id, rank }));
}
