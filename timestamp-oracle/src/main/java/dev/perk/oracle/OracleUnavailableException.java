package dev.perk.oracle;

/** No timestamp could be had: no leader answered in time, or the caller was interrupted. */
public final class OracleUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  OracleUnavailableException(String message) {
    super(message);
  }
}
