// Adds completions and results, as one types, to each <form data-perk>: the one on the search page,
// or one pasted into another site. Text from the index only ever becomes text nodes.
(() => {
  "use strict";
  const PAUSE_MS = 60;
  const MOST_COMPLETIONS = 5;
  const MOST_PAGES = 4;
  const STYLE = `
    .perk-list { position: absolute; z-index: 1000; top: calc(100% + 6px); left: 0; box-sizing: border-box;
      width: max(100%, min(26rem, 90vw)); max-height: 70vh; overflow-y: auto; padding: .35rem; text-align: start;
      background: var(--perk-paper, Canvas); color: var(--perk-ink, CanvasText); border: 1px solid #8884;
      border-radius: .8rem; box-shadow: 0 8px 28px #0003; }
    .perk-list a { display: block; padding: .45rem .65rem; border-radius: .5rem; color: inherit; text-decoration: none; }
    .perk-list a, .perk-list small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
    .perk-list a:hover, .perk-list [aria-selected=true] { background: #8883; }
    .perk-list small { display: block; opacity: .75; }
    .perk-list [data-query] + :not([data-query]) { margin-top: .35rem; border-top: 1px solid #8884; border-radius: 0 0 .5rem .5rem; }`;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function marked(text, highlights) {
    let at = 0;
    const runs = highlights.flatMap(({ start, end }) => {
      const before = text.slice(at, start);
      at = end;
      return [before, element("b", {}, text.slice(start, end))];
    });
    return [...runs, text.slice(at)];
  }

  function enhance(form, number) {
    const input = form.elements.q;
    const list = element("div", { id: `perk-list-${number}`, className: "perk-list", hidden: true, tabIndex: -1 });
    let chosen = -1;
    let typed = "";
    let timer;
    let request;

    list.setAttribute("role", "listbox");
    list.setAttribute("aria-label", "Suggestions");
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", list.id);
    input.autocomplete = "off";
    if (getComputedStyle(form).position === "static") form.style.position = "relative";
    form.append(list);
    show([]);

    function address(path, parameters) {
      const url = new URL(path, form.action);
      url.search = new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...parameters });
      return url;
    }

    async function ask(path, parameters, signal) {
      const answer = await fetch(address(path, parameters), { signal });
      if (!answer.ok) throw new Error(`${path} answered ${answer.status}`);
      return answer.json();
    }

    function completion(query) {
      const option = element("a", { href: address("", { q: query }) },
        ...marked(query, [{ start: typed.length, end: query.length }]));
      option.dataset.query = query;
      return option;
    }

    function page(result) {
      return element("a", { href: result.url, dir: "auto" },
        ...marked(result.title || result.url, result.titleHighlights),
        element("small", {}, ...marked(result.snippet, result.highlights)));
    }

    async function update() {
      const { signal } = (request = new AbortController());
      try {
        const { suggestions } = await ask("api/suggest", { q: typed }, signal);
        const whole = suggestions.find((query) => query.toLowerCase() === typed.toLowerCase());
        const found = await ask("api/search", { q: whole ?? suggestions[0] ?? typed, size: MOST_PAGES }, signal);
        const queries = found.suggestion ? [found.suggestion] : suggestions.filter((query) => query !== whole);
        show([...queries.slice(0, MOST_COMPLETIONS).map(completion), ...found.results.map(page)]);
      } catch {
        // The form still works without the list.
        if (!signal.aborted) show([]);
      }
    }

    function show(options) {
      options.forEach((option, index) => {
        Object.assign(option, { id: `${list.id}-${index}`, tabIndex: -1 }).setAttribute("role", "option");
      });
      list.replaceChildren(...options);
      list.hidden = options.length === 0;
      input.setAttribute("aria-expanded", !list.hidden);
      choose(-1);
      // A box at the right edge of a page opens leftwards.
      list.style.left = "0";
      const overhang = list.getBoundingClientRect().right - document.documentElement.clientWidth + 8;
      list.style.left = `${-Math.max(0, overhang)}px`;
    }

    function choose(index) {
      chosen = index;
      [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
      input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
      list.children[index]?.scrollIntoView({ block: "nearest" });
    }

    function cancel() {
      clearTimeout(timer);
      request?.abort();
    }

    function close() {
      cancel();
      show([]);
    }

    input.addEventListener("input", () => {
      cancel();
      choose(-1);
      typed = input.value;
      if (typed.trim()) timer = setTimeout(update, PAUSE_MS);
      else show([]);
    });
    input.addEventListener("keydown", (event) => {
      if (list.hidden || event.isComposing) return;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) {
        cancel();
        const stops = list.children.length + 1;
        choose(((chosen + 1 + step + stops) % stops) - 1);
        input.value = list.children[chosen]?.dataset.query ?? typed;
      } else if (event.key === "Enter" && chosen >= 0) {
        list.children[chosen].click();
      } else if (event.key === "Escape") {
        input.value = typed;
        close();
      } else {
        return;
      }
      event.preventDefault();
    });
    input.addEventListener("blur", close);
    // Keeps the focus in the box, or the list would close before the click lands.
    list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  function addShortcuts(input) {
    document.addEventListener("keydown", (event) => {
      if (event.target === input || event.ctrlKey || event.metaKey || event.altKey) return;
      const results = [...document.querySelectorAll("#results h2 a")];
      const at = results.indexOf(document.activeElement);
      const arrows = at < 0 ? {} : { ArrowDown: 1, ArrowUp: -1 };
      const step = { j: 1, k: -1, ...arrows }[event.key];
      if (event.key === "/" || at + step < 0) {
        input.focus();
        input.select();
      } else if (step) {
        results[at + step]?.focus();
      } else {
        return;
      }
      event.preventDefault();
    });
  }

  document.head.append(element("style", {}, STYLE));
  document.querySelectorAll("form[data-perk]").forEach(enhance);
  const own = document.querySelector("form[data-perk=page]");
  if (own) addShortcuts(own.elements.q);
})();
