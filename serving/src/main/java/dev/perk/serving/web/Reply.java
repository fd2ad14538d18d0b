package dev.perk.serving.web;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An answer to a request. Immutable. */
public final class Reply {
  private final int status;
  private final Map<String, String> headers;
  private final byte[] body;
  private final @Nullable Source source;

  /** Writes a body as it is sent. If it throws, the caller sees a broken connection. */
  @FunctionalInterface
  public interface Source {
    void writeTo(OutputStream out) throws IOException;
  }

  private Reply(int status, Map<String, String> headers, byte[] body) {
    this(status, headers, body, null);
  }

  private Reply(int status, Map<String, String> headers, byte[] body, @Nullable Source source) {
    this.source = source;
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  public static Reply json(Object value) {
    return new Reply(
        200, Map.of("Content-Type", "application/json; charset=utf-8"), Json.write(value));
  }

  /**
   * A page. Its policy allows styles, scripts and requests from this server only, and no inline
   * script; set {@code Content-Security-Policy} to change that.
   */
  public static Reply html(String page) {
    return of("text/html", page)
        .withHeader(
            "Content-Security-Policy",
            "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;"
                + " base-uri 'none'; form-action 'self'; frame-ancestors 'self'");
  }

  public static Reply text(String text) {
    return of("text/plain", text);
  }

  /** Text of any media type, sent as UTF-8. */
  public static Reply of(String mediaType, String text) {
    return new Reply(
        200,
        Map.of("Content-Type", mediaType + "; charset=utf-8"),
        text.getBytes(StandardCharsets.UTF_8));
  }

  /** A body that may be too large for memory. */
  public static Reply stream(String contentType, Source source) {
    return new Reply(200, Map.of("Content-Type", contentType), new byte[0], source);
  }

  public static Reply error(int status, String message) {
    return json(Map.of("error", message)).withStatus(status);
  }

  /** Sends the browser on to another address, with GET. */
  public static Reply seeOther(String location) {
    return text("").withStatus(303).withHeader("Location", location);
  }

  public Reply withStatus(int newStatus) {
    return new Reply(newStatus, headers, body, source);
  }

  public Reply withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Reply(status, more, body, source);
  }

  int status() {
    return status;
  }

  Map<String, String> headers() {
    return headers;
  }

  @Nullable Source source() {
    return source;
  }

  ByteBuffer body() {
    return ByteBuffer.wrap(body);
  }
}
