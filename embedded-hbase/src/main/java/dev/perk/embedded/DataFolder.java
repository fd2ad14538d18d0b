package dev.perk.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The folder's layout, and the lock on it. The operating system frees the lock after a kill. */
public final class DataFolder implements Closeable {
  /** Closing a second channel to the lock file would free this process's lock, so open none. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  static final String HBASE = "hbase";
  static final String SCRATCH = "hbase-scratch";

  /** Within {@link #HBASE}: where MOB files are while they are being written. */
  static final String UNFINISHED_MOB = "mobdir/.tmp";

  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Takes the folder for this process, creating it if need be. */
  public static DataFolder lock(Path folder) throws FolderUnavailableException {
    try {
      Path root = (Files.isDirectory(folder) ? folder : create(folder)).toRealPath();
      if (!HELD.add(root)) {
        throw FolderUnavailableException.taken(folder);
      }
      try {
        return new DataFolder(root, lockFileIn(root));
      } catch (IOException e) {
        HELD.remove(root);
        throw e;
      }
    } catch (FolderUnavailableException e) {
      throw e;
    } catch (IOException e) {
      throw FolderUnavailableException.unwritable(folder, reason(e), e);
    }
  }

  private static Path create(Path folder) throws IOException {
    Path above = folder.toAbsolutePath().getParent();
    if (above != null && Files.notExists(above)) {
      create(above);
    }
    Files.createDirectories(folder);
    if (above != null && Files.isReadable(above)) {
      WriteBarrier.sync(above);
    }
    return folder;
  }

  /** Closes a folder to other users, creating it if need be. */
  public static void makePrivate(Path folder) throws IOException {
    Files.createDirectories(folder);
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
  }

  Path root() {
    return root;
  }

  Path hbase() {
    return root.resolve(HBASE);
  }

  Path zooKeeper() {
    return root.resolve("zookeeper");
  }

  Path scratch() {
    return root.resolve(SCRATCH);
  }

  /** Clears what an earlier run left that must not be found again. */
  void prepare() throws FolderUnavailableException {
    try {
      if (DiskSpaceGuard.around(root.toFile()).isFull()) {
        throw new IOException("its disk is full");
      }
      // A dead master's session would hold up the new one, and HBase keeps nothing lasting there.
      deleteTree(zooKeeper());
      deleteTree(scratch());
      // HBase never looks at these half-written files again, so an erasure would miss them.
      deleteTree(hbase().resolve(UNFINISHED_MOB));
      // HBase cannot resume every step of its first start. Nothing was stored yet, so begin again.
      if (Files.exists(firstStartFlag())) {
        deleteTree(hbase());
      } else if (Files.notExists(hbase())) {
        Files.createFile(firstStartFlag());
      }
      WriteBarrier.sync(root);
      // After a kill the logs may be only in memory, and what is recovered must not outlast them.
      WriteBarrier.syncTree(hbase().resolve("WALs"));
      WriteBarrier.syncTree(hbase().resolve("MasterData/WALs"));
    } catch (IOException e) {
      throw FolderUnavailableException.unwritable(root, reason(e), e);
    }
  }

  /** Must return before any client is let in. */
  void markStarted() throws IOException {
    if (Files.deleteIfExists(firstStartFlag())) {
      // A flag that came back after a power cut would cost all the data.
      WriteBarrier.sync(root);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      lock.close();
    } finally {
      HELD.remove(root);
    }
  }

  private Path firstStartFlag() {
    return root.resolve("hbase.creating");
  }

  private static FileChannel lockFileIn(Path root) throws IOException {
    FileChannel file = FileChannel.open(root.resolve("hbase.lock"), CREATE, WRITE);
    try {
      if (file.tryLock() == null) {
        throw FolderUnavailableException.taken(root);
      }
      return file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  private static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof FileAlreadyExistsException existing) {
      return existing.getFile() + " is a file";
    }
    String reason = failure instanceof FileSystemException e ? e.getReason() : failure.getMessage();
    return Objects.requireNonNullElse(reason, "it cannot be created there");
  }

  private static void deleteTree(Path top) throws IOException {
    if (Files.exists(top)) {
      MoreFiles.deleteRecursively(top, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
