// Builds elements. Data only ever becomes text nodes and attribute values, never markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("a.quiet", {href}, "text")`; the attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export const thousands = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;
export const spoken = (...text) => h("span.spoken", text);
export const joined = (parts, between) =>
  present(parts).flatMap((part, place) => (place ? [between, part] : [part]));
export const badge = (text) => h(`span.badge.${text}`, text);
export const when = (time) =>
  h("time", { datetime: time }, new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));

/** A word from the data, isolated so that its direction can't disturb the text around it. */
export const word = (text) => (text ? h("bdi.word", text) : h("i.quiet", "empty"));

const RIGHT_TO_LEFT = "\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}";
const RIGHT_TO_LEFT_RUN = new RegExp(`([${RIGHT_TO_LEFT}](?:[ \\u200c\\u200d]*[${RIGHT_TO_LEFT}])*)`, "u");

/** An English sentence whose right-to-left words keep their order in it. */
export const prose = (text) =>
  text && text.split(RIGHT_TO_LEFT_RUN).map((part, place) => (place % 2 ? h("bdi", part) : part));

/** Characters that draw nothing are shown by their code where they are what changes. */
const visible = (text) =>
  text
    .replace(/[\p{Cc}\p{Cf}]|[^\S ]/gu, (c) => `‹U+${c.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}›`)
    .replaceAll(" ", "␣");

export const marked = (pieces, tag) =>
  pieces.length
    ? h("bdi.word", pieces.map(({ text, changed }) => (changed ? h(tag, visible(text)) : text)))
    : word("");

export function button(label, onclick, key, kind = "") {
  const shortcut = key && (/[A-Z]/.test(key) ? `Shift+${key}` : key);
  const hint = key && h("kbd", { "aria-hidden": true }, shortcut.replace("Shift+", "⇧"));
  return h(`button.${kind}`, { type: "button", onclick, "aria-keyshortcuts": shortcut }, label, hint);
}

export const outside = (url, label) =>
  h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label, " ↗");

export const table = (caption, heads, rows) =>
  h("div.scroll", h("table.wide",
    h("caption.spoken", caption),
    h("thead", h("tr", heads.map((head) => h("th", { scope: "col" }, head)))),
    h("tbody", rows)));
