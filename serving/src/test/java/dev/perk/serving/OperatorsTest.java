package dev.perk.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perk.serving.replica.Order;
import dev.perk.serving.replica.Summary;
import dev.perk.serving.root.SearchRequest;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OperatorsTest extends Searching {
  @BeforeEach
  void addPages() {
    index.put(
        titled("Tea", "Green tea is a hot drink.").published("2021-06-01T00:00:00Z"),
        titled("Coffee", "A drink, hot and black, unlike tea.")
            .changed(Instant.parse("2023-02-03T10:00:00Z")),
        titled("Saft", "Ein kalter Drink.").language("de").published("2022-01-01T00:00:00Z"));
  }

  @Test
  void eachOperatorNarrows() {
    Map<String, List<String>> expected = new LinkedHashMap<>();
    expected.put("hot drink", List.of("Tea", "Coffee"));
    expected.put("\"hot drink\"", List.of("Tea"));
    expected.put("“hot drink”", List.of("Tea"));
    expected.put("drink -tea", List.of("Saft"));
    expected.put("drink -\"green tea\"", List.of("Coffee", "Saft"));
    expected.put("drink green OR kalter", List.of("Tea", "Saft"));
    expected.put("intitle:tea", List.of("Tea"));
    expected.put("drink lang:de-AT", List.of("Saft"));
    expected.put("drink after:2022", List.of("Saft", "Coffee"));
    expected.put("drink before:2022-01-01", List.of("Tea"));
    expected.put("after:2023-02-03 before:2023-02-04", List.of("Coffee"));
    expected.put("what is the black drink", List.of("Coffee"));
    expected.forEach(
        (query, titles) ->
            assertThat(index.titles(query)).as(query).containsExactlyInAnyOrderElementsOf(titles));
  }

  @Test
  void aLongQueryMayMissOneWordInFour() {
    assertThat(index.titles("hot black steaming drink")).containsExactly("Coffee");
    assertThat(index.titles("black steaming drink")).isEmpty();
    assertThat(index.titles("hot black \"steaming\" drink tea")).isEmpty();
    assertThat(index.search("hot blakc drink tea").suggestion()).isEqualTo("hot black drink tea");
  }

  @Test
  void datesAreOfPublicationOrChangeAndNeverOfTheFetch() {
    SearchRequest byDate = new SearchRequest("drink", "", 1, 10, Order.DATE, false, Set.of());
    assertThat(index.root.search(byDate).results())
        .map(Summary::title)
        .containsExactly("Coffee", "Saft", "Tea");
    assertThat(index.titles("drink after:2024")).isEmpty();
  }

  @Test
  void suggestionsFollowTheIndex() {
    assertThat(index.search("blakc drink").suggestion()).isEqualTo("black drink");
    assertThat(index.search("black drink").suggestion()).isNull();
    assertThat(index.root.suggest("gre", "")).containsExactly("green");

    index.feed.remove("http://a.test/0");
    index.put(titled("Grenadine", "A red syrup."));
    assertThat(index.root.suggest("gre", "")).containsExactly("grenadine");
    assertThat(index.root.suggest("black gre", "")).isEmpty();
    assertThat(index.search("greem").suggestion()).isNull();
    assertThat(index.search("grenadien").suggestion()).isEqualTo("grenadine");
  }
}
