package dev.perk.embedded;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The folder cannot be opened, and is unharmed. The message is one sentence, fit for a user. */
public final class FolderUnavailableException extends IOException {
  private static final long serialVersionUID = 1;

  private final boolean inUse;

  private FolderUnavailableException(String message, boolean inUse, @Nullable IOException cause) {
    super(message, cause);
    this.inUse = inUse;
  }

  static FolderUnavailableException taken(Path folder) {
    return new FolderUnavailableException(
        "The folder " + folder + " is in use by another instance; stop it, or use another folder.",
        true,
        null);
  }

  static FolderUnavailableException unwritable(Path folder, String reason, IOException cause) {
    return new FolderUnavailableException(
        "Cannot write to the folder " + folder + ": " + reason + ".", false, cause);
  }

  /** Whether another instance has the folder, as opposed to its being unwritable. */
  public boolean isInUse() {
    return inUse;
  }
}
