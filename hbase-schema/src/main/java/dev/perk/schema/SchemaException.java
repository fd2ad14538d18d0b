package dev.perk.schema;

import java.io.IOException;

/** A table exists but cannot be used: it is someone else's, too new, or has been altered. */
public final class SchemaException extends IOException {
  private static final long serialVersionUID = 1L;

  SchemaException(String message) {
    super(message);
  }
}
