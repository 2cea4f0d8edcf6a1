// Pieces that several views draw.

import { cleared, here, isFiltered, lemmaAddress, parameters, patternAddress } from "./address.js";
import { annotate, editFix } from "./dialogs.js";
import { badge, button, counted, h, joined, marked, outside, prose, spoken, table, thousands, word } from "./dom.js";
import { decide, enqueue } from "./session.js";

const STATUSES = ["accepted", "rejected", "deferred", "disputed", "new", "open"];
const STATUS_OF = { accept: "accepted", reject: "rejected", defer: "deferred" };
const FACET_VALUES_SHOWN = 6;

export function progressBar(counts) {
  const present = STATUSES.filter((status) => counts[status]);
  const label = present.map((status) => `${thousands(counts[status])} ${status}`).join(", ");
  const bar = h("div.bar", { role: "img", "aria-label": label, title: label });
  for (const status of present) bar.appendChild(h(`span.${status}`)).style.flexGrow = counts[status];
  return bar;
}

export function progressWords(counts) {
  const present = STATUSES.filter((status) => counts[status]);
  const worded = (status) => h(`span.badge.${status}`, present.length > 1 && `${thousands(counts[status])} `, status);
  return h("span.states", joined(present.map(worded), " "));
}

export function facetList(facets) {
  const entry = (name) => ({ value, label, count, chosen }) => {
    const others = facets[name].filter((each) => each.chosen && each.value !== value).map((each) => each.value);
    const href = here({ [name]: chosen ? others : [...others, value] });
    return h("li", h("a", { href, "aria-current": chosen || null, "data-id": `${name}=${value}`, "data-stays": "" },
      h("bdi", { title: label }, label), " ", h("span.quiet", thousands(count))));
  };
  const group = ([name, values]) => {
    const isShown = (each, place) => each.chosen || place < FACET_VALUES_SHOWN;
    const rest = values.filter((each, place) => !isShown(each, place));
    return values.length > 0 && h("section", { "aria-labelledby": `facet-${name}` },
      h("h2", { id: `facet-${name}` }, name),
      h("ul", values.filter(isShown).map(entry(name))),
      rest.length > 0 && h("details", h("summary.quiet", `${rest.length} more`), h("ul", rest.map(entry(name)))));
  };
  return [Object.entries(facets).map(group), isFiltered() && h("p", h("a", { href: cleared() }, "Clear all filters"))];
}

export function pager({ page, pages }) {
  const link = (to, label, rel) => h("a", { href: here({ page: to }), rel, "data-stays": "", "data-id": rel }, label);
  return pages > 1 && h("nav.pager", { "aria-label": "Pages" },
    page > 1 && link(page - 1, "← Previous", "prev"),
    h("span.quiet", `Page ${thousands(page)} of ${thousands(pages)}`),
    page < pages && link(page + 1, "Next →", "next"));
}

/** One field of a row: its value, or its old and new values. */
export function field(row, name) {
  const change = row.changes[name];
  if (!change) return row.action === "drop" && name === "form" ? h("del", word(row.form)) : word(row[name]);
  const sign = row.action === "add" ? ["\u00a0+ ", " and also "] : ["\u00a0→ ", " becomes "];
  const old = row.action === "add" ? word(row[name]) : marked(change[0], "del");
  return h("span", { dir: "ltr" }, old, h("span.quiet", { "aria-hidden": true }, sign[0]), spoken(sign[1]), marked(change[1], "ins"));
}

export const rowInBrief = (row) =>
  (row.lemma ?? row.form ?? row.features) !== null &&
  h("span.brief", { dir: "ltr" }, field(row, "lemma"), " ", h("b", field(row, "form")), " ", h("code", field(row, "features")),
    row.action === "drop" && h("span.quiet", "remove the row"));

/** What the keys a, r, d, e, c and n do to a target. `then` says what to show after a verdict. */
export function commands(target, about, then) {
  const verdict = (name) => () => decide(target, { verdict: name }, then);
  return {
    a: verdict("accept"),
    r: verdict("reject"),
    d: verdict("defer"),
    e: () => editFix(target, about),
    c: () => annotate(target, about, "category"),
    n: () => annotate(target, about, "note"),
  };
}

/** An element that j and k stop at, and that keys act on. */
export function item(selector, id, keys, ...children) {
  return Object.assign(h(`${selector}.item`, { tabindex: -1, "data-id": id }, children), { keys });
}

export function itemButtons(keys, name) {
  const labels = { a: "Accept", r: "Reject", d: "Defer", e: "Edit", n: "Note" };
  return h("div.buttons.small", { role: "group", "aria-label": name },
    Object.entries(labels).map(([key, label]) => button(label, () => enqueue(keys[key]), key)));
}

export function editInWords({ edit_action: action, edit_lemma: lemma, edit_form: form, edit_features: features }) {
  if (!action) return null;
  return action === "drop" ? " (remove the row)" : [" as ", joined([lemma, form, features].map((text) => text && word(text)), " ")];
}

const remark = (decision) =>
  h("div.remark", h("bdi", decision.reviewer), decision.verdict && ` ${STATUS_OF[decision.verdict]}`, decision.verdict && editInWords(decision),
    decision.note && [": ", h("q", { dir: "auto" }, decision.note)]);

function findingRow(row, showsPattern) {
  const target = { dataset: row.dataset, pattern: row.pattern, key: row.key };
  const about = { name: row.line ? word(row.form) : "the file", category: row.category, action: row.action, row };
  const keys = commands(target, about, { stay: true, advance: true });
  const isAutomatic = row.applied && row.status === "open";
  return item("tr", `${row.pattern}/${row.key}/${row.line}`, keys,
    h("th", { scope: "row" }, row.lemma
      ? h("a.opens", { href: lemmaAddress(row) }, field(row, "lemma"))
      : row.line ? field(row, "lemma") : "whole file"),
    h("td.form", row.line && field(row, "form"), row.action === "drop" && h("div.quiet", "remove the row")),
    h("td", row.line && h("code", field(row, "features"))),
    h("td.why",
      showsPattern && h("div", h("a", { href: patternAddress(row) }, prose(row.title))),
      // Under a pattern's title, a fix says by itself what its message would.
      row.message !== row.title && (showsPattern || !row.action || !row.evidence) && h("div", prose(row.message)),
      h("div.quiet", joined([row.evidence && h("span", prose(row.evidence)), row.url && outside(row.url, "Wiktionary")], " "))),
    h("td.verdict", badge(row.status), row.edited && [" ", badge("edited")],
      " ", h("span.remark", joined([row.category, `confidence ${row.confidence.toFixed(2)}`, row.line && `line ${thousands(row.line)}`], " · ")),
      showsPattern && isAutomatic && h("div.remark", "fixed unless rejected"),
      row.outranked && h("div.remark", "the row gets another fix"),
      row.remarks.map(remark), itemButtons(keys, row.form ?? "the file")));
}

export const findingsTable = (rows, showsPattern) =>
  h("div.findings", table(counted(rows.length, "finding"), ["Lemma", "Form", "Features", "Why", "Status"],
    rows.map((row) => findingRow(row, showsPattern))));

export const choice = (label, name, value, isDefault) =>
  h("a", {
    href: here({ [name]: isDefault ? null : value }),
    "aria-current": (parameters().get(name) ?? (isDefault && value)) === value || null,
    "data-stays": "",
    "data-id": `${name}=${value}`,
  }, label);
