// A verdict is recorded only by the next pass. So the timeline starts each stale stretch at its
// `staleSince`, and adds the asset's present verdict if no pass has recorded it yet.
/** @import { Asset, PastVerdict } from "./types.js" */

/**
 * @param {Asset} asset
 * @param {PastVerdict[]} recorded newest first
 * @param {string} now
 * @returns {PastVerdict[]} newest first, each from when it began
 */
export function verdictsOf(asset, recorded, now) {
  const { status, timeliness, reason, staleSince, lastRefreshTime } = asset;
  const [newest] = recorded;
  const all = [...recorded].reverse();
  if (!newest || newest.status !== status || newest.timeliness !== timeliness) {
    const wasRefreshed =
      newest &&
      status === "fresh" &&
      newest.status === "stale" &&
      lastRefreshTime &&
      lastRefreshTime > newest.time;
    all.push({
      time: wasRefreshed ? lastRefreshTime : now,
      status,
      timeliness,
      reason,
      staleSince,
    });
  }
  return all.flatMap((verdict, i) => backdated(verdict, all[i - 1])).reverse();
}

/**
 * @param {PastVerdict} verdict
 * @param {PastVerdict | undefined} before
 */
function backdated(verdict, before) {
  const { status, staleSince } = verdict;
  if (status !== "stale" || !staleSince || staleSince >= verdict.time) return [verdict];
  if (before && before.status !== "fresh") return [verdict];
  const time = before && before.time > staleSince ? before.time : staleSince;
  // Only the status is known to be older, so lateness keeps the time of its record.
  const timeliness = before?.timeliness ?? "noRule";
  const isFlagged =
    verdict.timeliness !== timeliness && ["late", "atRisk"].includes(verdict.timeliness);
  return isFlagged ? [{ ...verdict, time, timeliness }, verdict] : [{ ...verdict, time }];
}
