// Draws the view that the URL names, and handles links and keys.

import { filtered, here, parameters, patternAddress } from "./address.js";
import * as decisionViews from "./decision_views.js";
import { byId, fill, h, thousands } from "./dom.js";
import { facetList, progressBar } from "./parts.js";
import { enqueue, go, request, say, session, undo } from "./session.js";
import * as views from "./views.js";

const VIEWS = { ...views, ...decisionViews };
const SEARCH_PAUSE_MS = 200;
const main = byId("main");
const search = byId("search");
let viewKeys = {};

const items = () => [...main.querySelectorAll(".item")];
const current = () => document.activeElement.closest(".item") ?? main.querySelector(".item.current");
const withId = (id) => id && [...document.querySelectorAll("[data-id]")].find((each) => each.dataset.id === id);

function drawFrame(overview) {
  session.overview = overview;
  const { progress, stale } = overview;
  const total = Object.values(progress).reduce((sum, count) => sum + count);
  const resolved = `Findings: ${thousands(progress.accepted + progress.rejected)} of ${thousands(total)} resolved`;
  fill(byId("progress"), h("span.quiet", resolved), progressBar(progress));
  fill(byId("stale-count"), stale > 0 && ` (${thousands(stale)})`);
  byId("reviewer").value ||= sessionStorage.reviewer || overview.reviewer;
  if (document.activeElement !== search) search.value = parameters().get("q") ?? "";
  for (const link of document.querySelectorAll("header nav a")) {
    if ("keepsFilters" in link.dataset) link.href = filtered(link.pathname);
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
}

/** Remembers the focus, and returns what puts it back, or on the next item, after a redraw. */
function holdFocus(advance) {
  const [active, item, before] = [document.activeElement, current(), items()];
  const place = before.indexOf(item);
  const wanted = [!item?.contains(active) && active, advance && before[place + 1], item].map((each) => each?.dataset?.id);
  return () => {
    if (active.isConnected && ![document.body, main].includes(active)) return;
    const after = items();
    const target = wanted.map(withId).find(Boolean) ?? (item && after[Math.min(place, after.length - 1)]);
    (target ?? main).focus({ preventScroll: !advance });
  };
}

session.show = async ({ url, stay, advance, backTo, replace } = {}) => {
  if (backTo?.scope === "pattern" && location.pathname === "/pattern") [url, stay] = [patternAddress(backTo), false];
  if (url && url !== location.pathname + location.search) {
    history.replaceState({ item: current()?.dataset.id }, "");
    history[replace ? "replaceState" : "pushState"](null, "", url);
  }
  const name = location.pathname.slice(1) || "queue";
  let data, view;
  try {
    data = await (await request(`/api/${name}${location.search}`)).json();
    drawFrame(data.overview);
    view = VIEWS[name](data);
  } catch (error) {
    const content = [h("h1", "This can't be shown"), h("p", error.message), h("a", { href: filtered("/") }, "Back to the queue")];
    view = { title: "Not shown", content };
  }
  const restoreFocus = holdFocus(advance);
  document.title = `${view.title} · morphaudit`;
  viewKeys = view.keys ?? {};
  fill(byId("facets"), data?.facets && facetList(data.facets));
  fill(main, view.content);
  if (!stay) scrollTo(0, 0);
  // Taking the focus from someone who is typing would turn their letters into verdicts.
  if (document.activeElement.matches("input")) return;
  if (stay) return restoreFocus();
  const start = withId(history.state?.item) ?? (name === "queue" && items()[0]);
  if (start) start.focus();
  else Object.assign(main.querySelector("h1"), { tabIndex: -1 }).focus({ preventScroll: true });
};

async function move(step) {
  const all = items();
  const next = current() ? all[all.indexOf(current()) + step] : all[0];
  const turn = main.querySelector(`a[rel=${step > 0 ? "next" : "prev"}]`);
  if (next) return next.focus();
  if (!turn) return step < 0 && scrollTo(0, 0);
  await session.show({ url: turn.href, stay: true });
  items().at(step > 0 ? 0 : -1)?.focus();
}

const needsItem = () => say("Choose a row with j or k first, or hold Shift for the whole pattern.");
const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  u: () => undo("undo"),
  U: () => undo("redo"),
  q: () => session.show({ url: filtered("/") }),
  f: () => byId("facets").querySelector("a")?.focus(),
  "?": () => byId("help").showModal(),
  Enter: () => {
    const link = current()?.querySelector("a.opens");
    return link && session.show({ url: link.href });
  },
  ...Object.fromEntries([..."ardecn"].map((key) => [key, needsItem])),
};

document.onkeydown = (event) => {
  const { target } = event;
  if (target === search && ["Enter", "Escape"].includes(event.key)) {
    event.preventDefault();
    if (event.key === "Enter") runSearch();
    return enqueue(() => (main.querySelector(".found a") ?? items()[0] ?? main).focus());
  }
  // AltGr, which some layouts need for brackets, counts as Ctrl and Alt together.
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /^[a-z]$/i.test(event.key));
  if (isCommand || !byId("use-keys").checked || target.closest("input, select, dialog")) return;
  if (event.key === "Enter" && target.closest("a, button, summary")) return;
  if (event.key === "/") return event.preventDefault(), search.select(), search.focus();
  // Shift, and not Caps Lock, is what widens a key to the whole pattern.
  // On a layout for another script, a key goes by its place.
  const typed = /^(?!\p{Script=Latin})\p{L}$/u.test(event.key) ? event.code.replace("Key", "") : event.key;
  const letter = /^[a-z]$/i.test(typed) && typed.toLowerCase();
  const key = letter ? (event.shiftKey ? letter.toUpperCase() : letter) : event.key;
  if (!(key in KEYS) && !/^[ARDECNs[\]]$/.test(key)) return;
  event.preventDefault();
  if (event.repeat && !"jk".includes(key)) return;
  enqueue(() => byId("form").open || (current()?.keys[key] ?? viewKeys[key] ?? KEYS[key])?.());
};

main.addEventListener("focusin", ({ target }) => {
  const item = target.closest(".item");
  if (!item) return;
  main.querySelector(".item.current")?.classList.remove("current");
  item.classList.add("current");
});

document.onclick = (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.target || link.hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href, { stay: "stays" in link.dataset });
};

let pause;
function runSearch() {
  clearTimeout(pause);
  enqueue(() => {
    const q = search.value.trim();
    const url = location.pathname === "/pattern" ? here({ q }) : filtered("/", { q });
    return session.show({ url, stay: true, replace: parameters().has("q") });
  });
}
search.oninput = () => {
  clearTimeout(pause);
  pause = setTimeout(runSearch, SEARCH_PAUSE_MS);
};

byId("reviewer").onchange = ({ target }) => {
  sessionStorage.reviewer = target.value;
  go(null, { stay: true });
};
byId("help-button").onclick = KEYS["?"];
byId("use-keys").checked = localStorage.keys !== "off";
byId("use-keys").onchange = ({ target }) => (localStorage.keys = target.checked ? "on" : "off");
onpopstate = () => go();
go();
