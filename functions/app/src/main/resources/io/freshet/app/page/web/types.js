// The API's bodies, as far as the page reads them. Words such as `kind` are plain strings, because
// the API may gain new ones.

/**
 * @typedef {object} Asset
 * @property {string} id
 * @property {string} name
 * @property {string} kind
 * @property {string} status
 * @property {string} timeliness
 * @property {string[]} sources
 * @property {string[]} rootCauses
 * @property {string[]} blockedBy
 * @property {string[]} warnings
 * @property {string} [reason]
 * @property {string} [timelinessReason]
 * @property {string} [dueAt]
 * @property {string} [owner]
 * @property {string} [lineageFrom]
 * @property {string} [staleSince]
 * @property {number} [lagSeconds]
 * @property {string} [lastRefreshTime]
 * @property {string} [lastDataChangeTime]
 * @property {string} [lastDataChangeNoLaterThan]
 * @property {string} [lastDataChangeOperation]
 * @property {number} [latestVersion]
 * @property {string} [checkedAt]
 * @property {string} [platform]
 * @property {string} [refreshMode]
 * @property {string} [refreshSchedule]
 * @property {string} [refreshPolicy]
 * @property {string} [refreshTechnique]
 * @property {string[]} [refreshReasons]
 * @property {string} [shortcutTo]
 * @property {boolean} [system]
 * @property {string[]} [alsoKnownAs]
 * @property {boolean} [simulated]
 */

/** @typedef {{from: string, to: string}} Link */
/** @typedef {Link & {stale: boolean}} Edge */
/** @typedef {{asOf: string, nodes: Asset[], edges: Edge[]}} Lineage */

/**
 * @typedef {object} GateSource
 * @property {string} id
 * @property {string} state
 * @property {number} [version]
 * @property {string} [time]
 * @property {string} [path]
 * @property {string} [reason]
 * @property {string} [optionalFrom]
 */

/**
 * @typedef {object} Gate
 * @property {string} name
 * @property {string} date
 * @property {string} period
 * @property {string} state
 * @property {boolean} late
 * @property {boolean} shadow
 * @property {string} reason
 * @property {string[]} missing
 * @property {string[]} viewsBehind
 * @property {string[]} warnings
 * @property {GateSource[]} sources
 * @property {GateSource[]} lateArrivals
 * @property {{action: string, reason: string, time: string}[]} history
 * @property {string} windowStart
 * @property {string} windowEnd
 * @property {string} [deadline]
 * @property {string} [readyAt]
 * @property {string} [marker]
 * @property {{state: string, reason?: string}} [refresh]
 * @property {string} [owner]
 */

/**
 * @typedef {object} GateDay
 * @property {string} date
 * @property {string} period
 * @property {string} state
 * @property {boolean} late
 * @property {string} windowStart
 * @property {string} windowEnd
 * @property {string} [readyAt]
 * @property {string} [deadline]
 */

/** @typedef {{timeZone: string, days: GateDay[], daysCounted: number, daysOnTime: number}} GateDays */

/**
 * @typedef {object} Incident
 * @property {string} state
 * @property {string} kind
 * @property {string} rootCause
 * @property {string} title
 * @property {string} reason
 * @property {string[]} views
 * @property {number} viewCount
 * @property {string[]} gates
 * @property {string} openedAt
 * @property {string} [owner]
 * @property {string} [note]
 */

/** @typedef {{status: string, lastPassAt?: string, configErrors: string[], warnings: string[]}} Health */

/**
 * All that one refresh reads. An exported file has only the lineage.
 * @typedef {Lineage & {gates?: Gate[], incidents?: Incident[], health?: Health}} Snapshot
 */

/** @typedef {{version: number, time: string, kind: string, operation?: string, rowsAdded?: number}} Commit */
/** @typedef {{time: string, status: string, timeliness: string, reason: string}} PastVerdict */
/** @typedef {{commits: Commit[], history: PastVerdict[]}} AssetPast */

/**
 * An answer that is fetched on demand. It has neither field while it is on its way.
 * @template T
 * @typedef {{value?: T, error?: string}} Asked
 */

/** @typedef {{x: number, y: number}} Point */

export {};
