package dev.perk.observers.fetch.content;

import dev.perk.observers.page.Url;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** The way into this package. It is safe on any thread, and no body makes it throw. */
public final class ContentReader {
  private ContentReader() {}

  /** Reads the body of a successful response, whose content coding is already undone. */
  public static Reading read(
      Url url, Headers headers, byte[] body, ReadOptions options, int depth, Instant fetchedAt) {
    return read(
        new Source(url, headers, body, options, depth, fetchedAt, new ArrayList<>()), false);
  }

  /** As {@link #read}, for a URL that was named as a sitemap: plain text is then a list of URLs. */
  public static Reading readListing(
      Url url, Headers headers, byte[] body, ReadOptions options, int depth, Instant fetchedAt) {
    return read(new Source(url, headers, body, options, depth, fetchedAt, new ArrayList<>()), true);
  }

  private static Reading read(Source source, boolean listingExpected) {
    try {
      return switch (Format.of(source.headers(), source.body())) {
        case HTML -> HtmlReader.read(source);
        case PDF -> PdfReader.read(source);
        case XML_LISTING -> ListingReader.readXml(source);
        case TEXT ->
            listingExpected || ListingReader.isTextSitemap(source)
                ? ListingReader.readText(source)
                : PlainTextReader.read(source);
        case GZIP -> readPacked(source, listingExpected);
        case PICTURE -> new Reading.Skipped("It is a picture.");
        // Pictures, sound and the like arrive without their bodies.
        case EMPTY ->
            source.headers().mediaType().matches("(image|video|audio|font)/.*")
                ? unknownType(source)
                : new Reading.Skipped("It is empty.");
        case OTHER ->
            (listingExpected && ListingReader.startsWithUrls(source))
                    || ListingReader.isTextSitemap(source)
                ? ListingReader.readText(source)
                : unknownType(source);
      };
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // Parsers meet damaged files in many ways, and one file must not stop a crawl.
      return new Reading.Skipped(
          "It is damaged and cannot be read: " + Lines.oneLine(e.toString(), 200));
    }
  }

  /** Of gzipped files only sitemaps are read, so the start decides whether to unpack the rest. */
  private static Reading readPacked(Source source, boolean listingExpected) throws IOException {
    Source start = source.withBody(Headers.of(), unpack(source.body(), 4096));
    Format format = Format.of(start.headers(), start.body());
    boolean text =
        format == Format.TEXT && (listingExpected || ListingReader.startsWithUrls(start));
    if (format != Format.XML_LISTING && !text) {
      return new Reading.Skipped("It is a compressed file, and not a sitemap.");
    }
    int limit = source.limits().bodyBytes();
    Source whole = source.withBody(Headers.of(), unpack(source.body(), limit));
    if (whole.body().length == limit) {
      source.notes().add("The sitemap was cut at " + Limits.describe(limit) + ".");
    }
    return text ? ListingReader.readText(whole) : ListingReader.readXml(whole);
  }

  private static byte[] unpack(byte[] packed, int limit) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      byte[] buffer = new byte[16 << 10];
      for (int n; (n = in.read(buffer, 0, Math.min(buffer.length, limit - out.size()))) > 0; ) {
        out.write(buffer, 0, n);
      }
    }
    return out.toByteArray();
  }

  private static Reading unknownType(Source source) {
    String type = source.headers().mediaType();
    return new Reading.Skipped(
        List.of("", "text/html", "text/plain").contains(type)
            ? "It is binary data, not text."
            : "Its type, " + Lines.oneLine(type, 80) + ", is not one that is indexed.");
  }
}
