package dev.perk.serving.index;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.StoredFieldVisitor;
import org.apache.lucene.index.StoredFields;
import org.jspecify.annotations.Nullable;

/** Reads a page's card and a few passages, and no more of a long text than it must. */
final class StoredPage extends StoredFieldVisitor {
  private final int firstPassage;
  private final int lastPassage;
  private final StringBuilder text = new StringBuilder();
  private @Nullable Card card;
  private int nextPassage;

  private StoredPage(int firstPassage, int lastPassage) {
    this.firstPassage = firstPassage;
    this.lastPassage = lastPassage;
  }

  static StoredPage read(StoredFields stored, int doc, int firstPassage, int lastPassage)
      throws IOException {
    StoredPage page = new StoredPage(firstPassage, lastPassage);
    stored.document(doc, page);
    return page;
  }

  static Card cardOnly(StoredFields stored, int doc) throws IOException {
    return read(stored, doc, 0, -1).card();
  }

  Card card() {
    return Objects.requireNonNull(card, "Every document starts with its card");
  }

  String text() {
    return text.toString();
  }

  @Override
  public Status needsField(FieldInfo field) {
    if (field.name.equals(Fields.CARD)) {
      return Status.YES;
    }
    int passage = nextPassage++;
    if (passage > lastPassage) {
      return Status.STOP;
    }
    return passage < firstPassage ? Status.NO : Status.YES;
  }

  @Override
  public void binaryField(FieldInfo field, byte[] value) throws IOException {
    if (field.name.equals(Fields.CARD)) {
      card = Card.decode(value);
    } else {
      text.append(new String(value, StandardCharsets.UTF_8));
    }
  }
}
