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
 
 * @property {string[]} [alsoKnownAs]
 * @property {boolean} [simulated]
 * @property {string} [refreshDueAt]
 * @property {string} [mutedUntil]
 * @property {Check[]} [checks]
 * @property {boolean} problem whether something is wrong with it, or with another because of it
 * @property {number} urgency zero if nothing is wrong, and higher the sooner someone should look
 * @property {boolean} [top] in a selection, whether it passes the filters
 * @property {string[]} [lateFor] the gates that are past their deadline and wait for it
 */

/** @typedef {{check: string, result: string, reason: string}} Check */
/** @typedef {{assets: number, fresh: number, stale: number, unknown: number, late: number}} Tally */
/** @typedef {Tally & {schema: string}} SchemaTally */
/** @typedef {{id: string, reason: string, since?: string, viewCount: number}} RootCause */

/** @typedef {{from: string, to: string}} Link */
/** @typedef {Link & {stale: boolean}} Edge */

/**
 * @typedef {object} Estate
 * @property {string} asOf
 * @property {Asset[]} nodes
 * @property {Edge[]} edges
 * @property {Tally} summary
 * @property {{name: string, kind: string}[]} unreadable
 * @property {string[]} warnings
 * @property {number} blindSpots
 * @property {RootCause[]} rootCauses
 * @property {number} rootCauseCount
 * @property {string[]} lakes
 * @property {string[]} kinds
 * @property {string[]} owners
 * @property {Gate[]} [gates]
 * @property {number} [matching]
 * @property {SchemaTally[]} [schemas] present only if the nodes are a selection
 * @property {string} [partial] what an exported file leaves out
 * @property {{id: string, moves: string[]}[]} [demo]
 */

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
 * @property {string} [markerAt]
 * @property {boolean} [markerLate]
 * @property {string} [confirmedAt]
 * @property {boolean} forced
 * @property {string} require
 * @property {string} timeZone
 * @property {string} [heldSince]
 
 * @property {string} [mutedUntil]
 * @property {{attempt: number, marker: string, writtenAt: string, reason?: string}[]} signals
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
 * @property {boolean} forced
 * @property {boolean} held
 * @property {boolean} counted
 * @property {string} [markerAt]
 * @property {string} [deadline]
 */

/**
 * @typedef {object} Step
 * @property {string} step
 * @property {string} name
 * @property {string} [time]
 * @property {string} [endedAt]
 * @property {string} [usualTime]
 * @property {number} [delaySeconds]
 * @property {number} [costSeconds]
 * @property {string} [note]
 */

/**
 * @typedef {object} Story
 * @property {string} state
 * @property {boolean} late
 * @property {boolean} replayed
 * @property {string} summary
 * @property {Step[]} steps
 * @property {number} daysCompared
 * @property {string} [deadline]
 * @property {string} [costliestStep]
 * @property {string} [costliestName]
 */

/** @typedef {{timeZone: string, days: GateDay[], daysCounted: number, daysOnTime: number}} GateDays */

/**
 * @typedef {object} Incident
 * @property {string} id
 * @property {string} [resolvedAt]
 * @property {string} [mutedUntil]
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

/** @typedef {{id: string, pattern: string, reason: string, until: string}} Mute */
/** @typedef {{resolved: Incident[], hasOlder: boolean, mutes: Mute[]}} IncidentLog */

/**
 * All that one refresh reads, and the query that it asked with. An exported file has only the estate.
 * @typedef {Estate & {incidents?: Incident[], health?: Health, query?: Record<string, string>}} Snapshot
 */

/**
 * @typedef {object} Commit
 * @property {number} version
 * @property {string} time
 * @property {string} kind
 * @property {string} [operation]
 * @property {number} [rowsLoaded]
 * @property {number} [rowsInserted]
 * @property {number} [rowsUpdated]
 * @property {number} [rowsDeleted]
 * @property {string} [schemaChange]
 */

/** @typedef {{time: string, status: string, timeliness: string, reason?: string, staleSince?: string}} PastVerdict */
/** @typedef {{commits: Commit[], history: PastVerdict[], hasOlderVerdicts: boolean}} AssetPast */

/**
 * What only a live page can look up.
 * @typedef {object} Archive
 * @property {(id: string) => Asked<AssetPast>} pastOf
 * @property {(gate: string) => Asked<GateDays>} daysOf
 * @property {(gate: string, period: string) => Asked<Gate>} periodOf
 * @property {(gate: string, period: string) => Asked<Story>} storyOf
 * @property {() => Asked<IncidentLog>} incidentLog
 * @property {() => Promise<Asset[] | undefined>} allMatching nothing if it failed, which it reports
 * @property {() => void} follow fetches what the view needs of a large estate
 */

/**
 * An answer that is fetched on demand. It has neither field while it is on its way.
 * @template T
 * @typedef {{value?: T, error?: string}} Asked
 */

/** @typedef {{x: number, y: number}} Point */

export {};
