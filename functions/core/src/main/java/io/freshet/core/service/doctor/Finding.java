package io.freshet.core.service.doctor;

/**
 * The result of one check.
 *
 * @param subject the lake, gate or asset that was checked
 * @param detail what was found and, unless all is well, what to do
 */
public record Finding(Check check, String subject, Result result, String detail) {
  /** What is checked, in the order shown. */
  public enum Check {
    CONFIG,
    SIGN_IN,
    STATE,
    LAKE,
    PLATFORM,
    TABLE,
    LINEAGE,
    GATE,
    MARKER,
    PASSES,
    EVENTS,
    NOTIFY
  }

  /** With a warning, the set-up works, but not as well as it could. */
  public enum Result {
    OK,
    WARNING,
    FAILED
  }

  public static Finding ok(Check check, String subject, String detail) {
    return new Finding(check, subject, Result.OK, detail);
  }

  public static Finding warning(Check check, String subject, String detail) {
    return new Finding(check, subject, Result.WARNING, detail);
  }

  public static Finding failed(Check check, String subject, String detail) {
    return new Finding(check, subject, Result.FAILED, detail);
  }

  public boolean isFailure() {
    return result == Result.FAILED;
  }
}
