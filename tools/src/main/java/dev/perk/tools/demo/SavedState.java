package dev.perk.tools.demo;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** All that a later run needs to serve the same pages at the same URLs, on one line of a file. */
record SavedState(long changes, List<Integer> ports) {
  private static final int FORMAT = 1;
  private static final String FILE = "demo-web.txt";

  static Optional<SavedState> read(Path folder) throws IOException {
    Path file = folder.resolve(FILE);
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    String line = Files.readString(file).strip();
    if (!line.matches(FORMAT + " \\d{1,12}( \\d{4,5}){" + Site.values().length + "}")) {
      throw new IOException(
          file + " is damaged or from a newer Perk; start the demo in another --data folder.");
    }
    String[] fields = line.split(" ", -1);
    return Optional.of(
        new SavedState(
            Long.parseLong(fields[1]),
            Arrays.stream(fields).skip(2).map(Integer::valueOf).toList()));
  }

  void write(Path folder) throws IOException {
    String portList = ports.stream().map(String::valueOf).collect(Collectors.joining(" "));
    Path draft = Files.createDirectories(folder).resolve(FILE + ".new");
    Files.writeString(draft, FORMAT + " " + changes + " " + portList + "\n");
    Files.move(draft, folder.resolve(FILE), ATOMIC_MOVE);
  }
}
