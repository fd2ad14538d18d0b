package dev.perk.tools.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code perk completion}. */
@Command(
    name = "completion",
    description = "Prints completion for bash and zsh. Use it as: source <(perk completion)")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class CompletionCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    spec.commandLine().getOut().println(AutoComplete.bash("perk", spec.root().commandLine()));
  }
}
