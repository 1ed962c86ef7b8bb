package io.freshet.connector.azure.account;

/** A service of a storage account. */
public enum Service {
  BLOB("blob", 10000),
  QUEUE("queue", 10001),
  TABLE("table", 10002);

  private final String label;
  private final int emulatorPort;

  Service(String label, int emulatorPort) {
    this.label = label;
    this.emulatorPort = emulatorPort;
  }

  /** The part of a host name that follows the account. */
  String label() {
    return label;
  }

  int emulatorPort() {
    return emulatorPort;
  }
}
