package io.freshet.bench;

import static io.freshet.bench.Report.format;

/**
 * Counts the invocations and calls of some work. It keeps no record of each, since there can be
 * millions. A call that Azure needs several requests for counts as that many.
 */
final class Tally {
  private long lake;
  private long listings;
  private long state;
  private long queue;
  private long tableRowsRead;
  private long tableRowsWritten;
  private long invocations;
  private long failures;
  private double seconds;
  private double longest;
  private String longestTrigger = "";
  private long callsAtLastEnd;
  private long mostCalls;

  synchronized void add(Meter.Call call) {
    if (call.isLake()) {
      lake += call.requests();
      listings += call.isListing() ? call.requests() : 0;
    } else if (call.isState()) {
      state += call.requests();
    } else {
      queue++;
    }
    if (call.isToTables() && call.isStateWrite()) {
      tableRowsWritten += call.rows();
    } else if (call.isToTables()) {
      tableRowsRead += call.rows();
    }
  }

  synchronized void addInvocation(String trigger, double took, boolean finished) {
    invocations++;
    failures += finished ? 0 : 1;
    seconds += took;
    if (took > longest) {
      longest = took;
      longestTrigger = trigger;
    }
    mostCalls = Math.max(mostCalls, calls() - callsAtLastEnd);
    callsAtLastEnd = calls();
  }

  synchronized long lake() {
    return lake;
  }

  synchronized long state() {
    return state;
  }

  synchronized long queue() {
    return queue;
  }

  synchronized long calls() {
    return lake + state + queue;
  }

  synchronized long invocations() {
    return invocations;
  }

  /** The time of all the invocations, added up. */
  synchronized double seconds() {
    return seconds;
  }

  synchronized double longest() {
    return longest;
  }

  synchronized String longestTrigger() {
    return longestTrigger;
  }

  /** The calls of the largest invocation. It holds only if they ran one at a time. */
  synchronized long mostCalls() {
    return mostCalls;
  }

  synchronized String describe() {
    return format(
        "%,d invocations%s; %,d lake calls, of which %,d list; %,d Table Storage requests; %,d"
            + " queue messages; in `tables`, %,d rows read and %,d written",
        invocations,
        failures == 0 ? "" : format(", of which %,d did not finish", failures),
        lake,
        listings,
        state,
        queue,
        tableRowsRead,
        tableRowsWritten);
  }
}
