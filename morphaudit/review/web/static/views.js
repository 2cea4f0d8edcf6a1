// The queue, a pattern and a lemma. Each view returns its title, its content and its keys.

import { filtered, filters, here, isFiltered, lemmaAddress, parameters, patternAddress } from "./address.js";
import { correctRow } from "./dialogs.js";
import { badge, button, counted, h, joined, outside, prose, spoken, thousands, when, word } from "./dom.js";
import { entry, renamed, sampleParadigm, wholeParadigm } from "./paradigm.js";
import { choice, commands, findingsTable, item, itemButtons, pager, progressBar, progressWords, rowInBrief } from "./parts.js";
import { enqueue, session } from "./session.js";

// Decisions are on findings, which may be called rows only where each row has one.
const unitOf = (findings, rows) => (findings === rows ? "row" : "finding");
const targetOf = ({ dataset, pattern, count }, { stamp }, unit) => ({ dataset, pattern, count, stamp, unit, filters: filters() });
const aboutPattern = ({ count, category }, action, unit) => ({ name: counted(count, unit), category, action });

const size = ({ count, row_count: rows }) =>
  h("div.size", rows ? [h("b", thousands(rows)), h("span.quiet", rows === 1 ? " row" : " rows")] : h("span.quiet", "whole file"),
    rows > 0 && count > rows && h("div.quiet", counted(count, "finding")));

const labels = (pattern, overview) =>
  h("span.labels", joined([
    badge(pattern.severity), badge(pattern.category), h("code.quiet", pattern.rule),
    h("span.quiet", "· ", pattern.language, overview.datasets > 1 && ` (${pattern.dataset})`),
  ], " "));

function queueItem(pattern, overview) {
  const unit = unitOf(pattern.count, pattern.row_count);
  const about = aboutPattern(pattern, pattern.example.action, unit);
  const keys = commands(targetOf(pattern, overview, unit), about, { stay: true, advance: true });
  for (const [key, command] of Object.entries(keys)) keys[key.toUpperCase()] = command;
  return item("li", `${pattern.dataset}/${pattern.pattern}`, keys,
    size(pattern),
    h("div.cause", h("a.opens", { href: patternAddress(pattern) }, prose(pattern.title)),
      h("div", rowInBrief(pattern.example)), labels(pattern, overview)),
    h("div.status", progressBar(pattern), progressWords(pattern), itemButtons(keys, pattern.title)));
}

export function queue(data) {
  const { patterns, lemmas, overview } = data;
  const list = (chosen) => chosen.length > 0 && h("ol.queue", chosen.map((pattern) => queueItem(pattern, overview)));
  const notes = patterns.filter(({ severity }) => severity === "info");
  const lemmaLink = (found) => h("a", { href: lemmaAddress(found) }, word(found.lemma),
    overview.datasets > 1 && h("span.quiet", ` ${found.dataset}`));
  const { open, new: joinedSince, disputed, deferred, accepted } = overview.progress;
  return {
    title: "Queue",
    content: [
      h("h1", counted(data.pattern_count, "pattern"), " ", h("span.quiet", counted(data.count, "finding"))),
      open + joinedSince + disputed + deferred === 0 && accepted > 0 &&
        h("p.notice", "All is resolved. Run the audit again to apply the decisions, or ", h("a", { href: "/share" }, "take the patches"), "."),
      lemmas.length > 0 && h("p.found", "Paradigms: ", joined(lemmas.map(lemmaLink), " ")),
      patterns.length === 0 && h("p.quiet", isFiltered() ? "No finding passes these filters." : "The audit found nothing. Search for a lemma to correct it yourself."),
      list(patterns.filter((pattern) => !notes.includes(pattern))),
      notes.length > 0 && h("h2", "Notes: worth knowing, but not faults"),
      list(notes),
      pager(data),
    ],
  };
}

function counterEvidence({ against, unflagged, attested, dataset, progress }, unit) {
  const examples = (rows) => joined(rows.map((row) =>
    row.lemma ? h("a", { href: lemmaAddress({ dataset, ...row }) }, word(row.form)) : word(row.form)), ", ");
  const opposed = progress.rejected + progress.disputed;
  const points = [
    prose(against),
    attested?.count > 0 && [`A source has ${counted(attested.count, "row")} just as the data does: `, examples(attested.examples)],
    unflagged?.count > 0 && [`${counted(unflagged.count, "other row")} in `, h("code", unflagged.features),
      unflagged.count === 1 ? " is" : " are", " not in this pattern: ", examples(unflagged.examples)],
    opposed > 0 && `${counted(opposed, unit)} rejected by a reviewer or disputed.`,
  ].filter(Boolean);
  return points.length ? points.map((point) => h("p", point)) : h("p.quiet", "Nothing is known against it.");
}

export function pattern(data) {
  const { neighbours, count, total, overview } = data;
  const unit = unitOf(total, data.total_rows);
  const then = { url: neighbours.waiting ? patternAddress(neighbours.waiting) : filtered("/") };
  // A part that leaves other rows waiting keeps the reviewer on this pattern.
  const isLast = count === total || filters().status.includes("open") || data.open + data.new === 0;
  const whole = commands(targetOf(data, overview, unit), aboutPattern(data, data.action, unit), isLast ? then : { stay: true });
  const keys = count ? Object.fromEntries(Object.entries(whole).map(([key, command]) => [key.toUpperCase(), command])) : {};
  const visit = (to) => to && (() => session.show({ url: patternAddress(to) }));
  keys["]"] = visit(neighbours.next);
  keys["["] = visit(neighbours.previous);
  keys.s = () => session.show({ url: here({ sample: Number(parameters().get("sample")) + 1, page: parameters().get("page") }), stay: true });
  const act = (label, key, kind) => keys[key] && button(label, () => enqueue(keys[key]), key, kind);
  const extent = count === total ? `all ${counted(total, unit)}` : `${thousands(count)} of ${counted(total, unit)}`;
  return {
    title: data.title,
    keys,
    content: [
      h("nav.crumbs", { "aria-label": "Patterns" }, h("a", { href: filtered("/") }, "← Queue"),
        neighbours.place !== null && h("span.quiet", `Pattern ${neighbours.place + 1} of ${thousands(neighbours.of)}`),
        h("span.buttons.small", act("Previous", "["), act("Next", "]"))),
      h("h1", prose(data.title)),
      h("p.about", labels(data, overview), " ",
        total > data.total_rows && data.total_rows > 0 && h("span.quiet", `· ${counted(total, "finding")} on ${counted(data.total_rows, "row")} `),
        progressWords(data.progress),
        data.automatic > 0 && h("span.quiet", ` The audit fixes ${data.automatic === data.total_rows ? "these rows" : `${thousands(data.automatic)} of these rows`} unless you reject or defer them.`),
        data.new > 0 && [" ", h("a", { href: here({ status: "new" }) }, `Show the ${counted(data.new, unit)} that joined after it was decided`)]),
      h("div.actions", { role: "group", "aria-label": `Decide ${extent}` },
        act(`Accept ${total === 1 ? "" : extent}`, "A", "accept"), act("Reject", "R", "reject"), act("Defer", "D"),
        act("Edit fix", "E"), act("Category", "C"), act("Note", "N"), progressBar(data.progress)),
      h("div.evidence",
        h("section.for", h("h2", "Evidence"), h("p", prose(data.support ?? data.rows[0]?.evidence ?? data.rows[0]?.message))),
        h("section.against", h("h2", "Against"), counterEvidence(data, unit))),
      data.notes.map(({ reviewer, time, note }) =>
        h("p.note", h("q", { dir: "auto" }, note), " ", h("span.quiet", h("bdi", reviewer), ", ", when(time)))),
      data.paradigms.length > 0 && [
        h("div.heading", h("h2", "In their paradigms"), h("span.buttons.small", count > 2 && act("Draw others", "s"))),
        data.paradigms.map(sampleParadigm)],
      h("div.heading", h("h2", "Rows"), h("nav.orders", { "aria-label": "Order of the rows" },
        choice("random order", "order", "sample", true), choice("least certain first", "order", "doubt"), choice("file order", "order", "file"))),
      count ? findingsTable(data.rows) : h("p.quiet", "No row of this pattern passes the filters."),
      pager(data),
    ],
  };
}

export function lemma(data) {
  const read = new Map(data.before.rows.flatMap(({ cells }) => cells.flat()).map((form) => [form.line, form]));
  const correctable = (form) => {
    const correct = () => correctRow(data.dataset, form, read.get(form.line));
    const cell = item("button.cell", `${form.line}/${form.mark === "added" ? form.form : ""}`, { e: correct }, entry(form), spoken(": correct"));
    return Object.assign(cell, { onclick: correct, tabIndex: 0 });
  };
  return {
    title: data.lemma,
    content: [
      h("nav.crumbs", { "aria-label": "Back" }, h("a", { href: filtered("/") }, "← Queue")),
      h("h1", word(data.lemma), renamed(data)),
      h("p.quiet", joined([data.language, data.before.caption && h("code", data.before.caption),
        counted(data.count, "row"), data.url && outside(data.url, "Wiktionary"),
        "choose a form to correct it, remove it or add a variant"], " · ")),
      wholeParadigm(data, correctable),
      pager(data),
      h("h2", "Findings"),
      data.rows.length ? findingsTable(data.rows, true) : h("p.quiet", "No rule flags this paradigm."),
    ],
  };
}
