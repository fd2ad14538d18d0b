package dev.perk.serving;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perk.serving.web.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;

/** Calls a web server on loopback. */
public record TestClient(URI base) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  /** Headers come as name, value, name, value. */
  public HttpResponse<String> get(String target, String... headers) {
    return send(HttpRequest.newBuilder(base.resolve(target)), headers);
  }

  public HttpResponse<String> post(String target, String body, String... headers) {
    return send(
        HttpRequest.newBuilder(base.resolve(target))
            .POST(HttpRequest.BodyPublishers.ofString(body)),
        headers);
  }

  public JsonNode json(String target) throws IOException {
    return Json.read(get(target).body().getBytes(StandardCharsets.UTF_8), JsonNode.class);
  }

  /** For requests that a well-behaved client will not make. Returns the whole response. */
  public String raw(String target, String host) throws IOException {
    try (Socket socket = new Socket(base.getHost(), base.getPort())) {
      String request = "GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close";
      socket.getOutputStream().write((request + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static HttpResponse<String> send(HttpRequest.Builder request, String... headers) {
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
