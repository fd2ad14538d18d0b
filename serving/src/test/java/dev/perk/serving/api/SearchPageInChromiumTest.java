package dev.perk.serving.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.perk.serving.web.Reply;
import dev.perk.serving.web.Route;
import dev.perk.serving.web.WebServer;
import dev.perk.serving.web.WebSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

@Timeout(120)
class SearchPageInChromiumTest {
  private static final File DRIVER = new File("/usr/bin/chromedriver");

  private static ServedIndex served;
  private static ChromeDriver browser;
  private static String home;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    assumeTrue(DRIVER.canExecute(), "chromedriver is not installed");
    served = new ServedIndex(folder);
    home = served.visitor.base() + "/find/";
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(DRIVER).build(),
            new ChromeOptions()
                .addArguments(
                    "--headless=new",
                    "--no-sandbox",
                    "--disable-dev-shm-usage",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
    browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(20));
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
    if (served != null) {
      served.close();
    }
  }

  @AfterEach
  void stopEmulating() {
    allowScripts(true);
    browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
  }

  private static void allowScripts(boolean allowed) {
    browser.executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", !allowed));
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static void type(CharSequence... keys) {
    browser.switchTo().activeElement().sendKeys(keys);
  }

  @Test
  void searchesAndTurnsPagesWithoutJavaScript() {
    allowScripts(false);
    browser.get(home);
    assertThat(find("[name=q]").getDomAttribute("role")).isNull();
    find("[name=q]").sendKeys("heron", Keys.ENTER);
    assertThat(find(".count").getText()).startsWith("23 results");
    browser.findElement(By.linkText("Newest")).click();
    find("[rel=next]").click();
    assertThat(find("#results h2").getText()).isEqualTo("Heron sighting 13");
    assertThat(browser.getCurrentUrl()).isEqualTo(home + "?q=heron&sort=date&page=2");
  }

  @Test
  void isUsableByKeyboardAlone() {
    browser.get(home);
    find("[name=q]:focus");
    type("ott");
    find("[role=option][data-query=otters]");
    type(Keys.ARROW_DOWN);
    assertThat(find("[name=q]").getDomProperty("value")).isEqualTo("otters");
    type(Keys.ENTER);
    find(".count");
    await().until(() -> "complete".equals(browser.executeScript("return document.readyState")));
    type("j");
    type(Keys.ARROW_DOWN);
    assertThat(browser.switchTo().activeElement().getText()).isEqualTo("River otters");
    type("/");
    assertThat(browser.switchTo().activeElement().getDomAttribute("name")).isEqualTo("q");
  }

  @Test
  void markupFromPagesStaysText() {
    browser.get(home + "?q=script");
    assertThat(find("#results h2").getText()).isEqualTo(ServedIndex.HOSTILE_TITLE);
    assertThat(find(".snippet").getText()).contains("<script>document.title");
    find("[name=q]").sendKeys(" compon");
    assertThat(find("[role=option]:not([data-query])").getText())
        .startsWith(ServedIndex.HOSTILE_TITLE);
    assertThat(browser.executeScript("return document.images.length")).isEqualTo(0L);
  }

  @Test
  void fitsAPhoneAndLoadsOnlyItsScript() {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 320, "height", 640, "deviceScaleFactor", 2, "mobile", true));
    for (String query : List.of("", "heron", "x".repeat(200))) {
      browser.get(home + "?q=" + query);
      assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
          .isEqualTo(320L);
      assertThat(
              browser.executeScript(
                  "return performance.getEntriesByType('resource').map(r => r.name)"))
          .isEqualTo(List.of(home + "search.js"));
    }
  }

  @Test
  void followsTheColourScheme() {
    Set<String> backgrounds = new HashSet<>();
    browser.get(home);
    for (String scheme : List.of("dark", "light")) {
      browser.executeCdpCommand(
          "Emulation.setEmulatedMedia",
          Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
      backgrounds.add(find("body").getCssValue("background-color"));
    }
    assertThat(backgrounds).hasSize(2);
  }

  @Test
  void theBoxWorksWhenPastedIntoAnotherSite() throws IOException {
    browser.get(home);
    String box = find("#box").getDomProperty("textContent");
    try (WebServer site = WebServer.bind(WebSettings.of("127.0.0.1", 0, null))) {
      site.serve(List.of(Route.get("/", call -> Reply.of("text/html", "<h1>Mine</h1>" + box))));
      browser.get(site.address().toString());
      find("[name=q]").sendKeys("sea ott");
      assertThat(find("[role=option]:not([data-query])").getDomAttribute("href"))
          .isEqualTo("http://zoo.test/otters");
      type("er", Keys.ENTER);
      assertThat(find("#results h2").getText()).isEqualTo("Otters");
    }
  }
}
