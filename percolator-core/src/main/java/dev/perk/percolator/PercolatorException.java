package dev.perk.percolator;

/** The parent of this library's exceptions. Its message is a sentence fit to show to a person. */
public class PercolatorException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public PercolatorException(String message) {
    super(message);
  }

  public PercolatorException(String message, Throwable cause) {
    super(message, cause);
  }
}
