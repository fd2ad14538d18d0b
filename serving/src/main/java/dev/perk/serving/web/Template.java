package dev.perk.serving.web;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.Mustache;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** A Mustache template, which escapes every value for HTML and XML. Safe for many threads. */
public final class Template {
  private final Mustache compiled;

  private Template(Mustache compiled) {
    this.compiled = compiled;
  }

  /** Compiles a resource that lies beside a class. */
  public static Template beside(Class<?> owner, String name) {
    return new Template(
        new DefaultMustacheFactory().compile(new StringReader(resource(owner, name)), name));
  }

  /** The text of a resource that lies beside a class. */
  public static String resource(Class<?> owner, String name) {
    try (InputStream in = owner.getResourceAsStream(name)) {
      if (in == null) {
        throw new IllegalStateException("The build lacks the resource " + name);
      }
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The model is a map, or a public record. */
  public String render(Object model) {
    StringWriter out = new StringWriter();
    compiled.execute(out, model);
    return out.toString();
  }
}
