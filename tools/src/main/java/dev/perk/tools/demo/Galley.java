package dev.perk.tools.demo;

import dev.perk.tools.demo.Article.Ref;
import dev.perk.tools.demo.Article.Section;
import java.util.ArrayList;
import java.util.List;

/** The recipe site: each vegetable, cooked in each way. */
final class Galley {
  private record Vegetable(String name, String about, String preparation, String seasoning) {
    Ref ref() {
      return new Ref(Site.GALLEY, "/vegetables/" + name, "How to cook " + name);
    }
  }

  private record Method(String name, String about, String steps) {
    Ref ref() {
      return new Ref(Site.GALLEY, "/methods/" + Prose.slug(name), name + " vegetables");
    }
  }

  private static final List<Vegetable> VEGETABLES =
      Prose.read("vegetables.txt", f -> new Vegetable(f[0], f[1], f[2], f[3]));
  private static final List<Method> METHODS =
      Prose.read("methods.txt", f -> new Method(f[0], f[1], f[2]));

  private Galley() {}

  static List<Article> pages() {
    List<Article> pages = new ArrayList<>();
    pages.add(
        Article.of(
            new Ref(Site.GALLEY, "/", "Vegetables from a small kitchen"),
            "What to cook when the boat has not come and the garden is all there is.",
            Section.listing("By vegetable", VEGETABLES.stream().map(Vegetable::ref).toList()),
            Section.listing("By method", METHODS.stream().map(Method::ref).toList())));
    for (Method method : METHODS) {
      List<Ref> recipes = VEGETABLES.stream().map(vegetable -> dish(vegetable, method)).toList();
      pages.add(Article.of(method.ref(), method.about(), Section.listing("Recipes", recipes)));
    }
    for (Vegetable vegetable : VEGETABLES) {
      List<Ref> recipes = METHODS.stream().map(method -> dish(vegetable, method)).toList();
      pages.add(
          Article.of(vegetable.ref(), vegetable.about(), Section.listing("Recipes", recipes)));
      METHODS.forEach(method -> pages.add(recipe(vegetable, method)));
    }
    return pages;
  }

  private static Article recipe(Vegetable vegetable, Method method) {
    String steps = method.steps().formatted(vegetable.name(), vegetable.seasoning());
    return Article.of(
        dish(vegetable, method),
        method.about(),
        Section.of("Before you start", vegetable.about() + " " + vegetable.preparation()),
        Section.of("Method", steps),
        Section.listing("More like this", List.of(vegetable.ref(), method.ref())));
  }

  /** Some recipe, for another site to link to. */
  static Ref pick(long number) {
    return dish(
        VEGETABLES.get((int) (number % VEGETABLES.size())),
        METHODS.get((int) (number % METHODS.size())));
  }

  private static Ref dish(Vegetable vegetable, Method method) {
    String name = method.name() + " " + vegetable.name();
    return new Ref(
        Site.GALLEY, "/recipes/" + Prose.slug(name), name + " with " + vegetable.seasoning());
  }
}
