// A paradigm before and after, beside what each source says.

import { lemmaAddress } from "./address.js";
import { counted, h, joined, marked, outside, spoken, word } from "./dom.js";

const MARKS = { flagged: " (flagged)", fixed: " (corrected)", added: " (added)" };
const ROWS_SHOWN = 8;
const COLUMNS_PER_TABLE = 9;
const ELSEWHERE_SHOWN = 8;

export function entry(form) {
  const text = form.pieces ? marked(form.pieces, form.mark === "flagged" ? "del" : "ins") : word(form.form);
  const title = form.tagged && joined([form.tagged, form.where, form.count > 1 && `${form.count} times`], " · ").join("");
  return h(`span.entry.${form.mark ?? ""}.${form.vague ? "vague" : ""}`, { title }, text,
    form.qualifier && h("small.quiet", ` ${form.qualifier}`), form.mark in MARKS && spoken(MARKS[form.mark]),
    form.vague && spoken(` (tagged only ${form.tagged})`));
}

/** One table for several versions of a paradigm, so that a cell's versions share a line. */
function grid(lemma, versions, rows, columns) {
  const shape = versions[0].table;
  const edge = (place) => (place === 0 ? "edge" : "");
  const cells = (row) => ({ table, draw }) => columns.map((column, place) =>
    h(`td.${edge(place)}`, table.rows[row].cells[column].map((form) => h("div", draw(form)))));
  const heads = () => columns.map((column, place) => h(`th.${edge(place)}`, { scope: "col" }, shape.columns[column]));
  return h("div.scroll", h("table.paradigm",
    h("caption.spoken", `The paradigm of ${lemma}`),
    h("colgroup"), versions.map(() => h("colgroup", { span: columns.length })),
    h("thead",
      h("tr", h("td"), versions.map(({ name }) => h("th.version.edge", { scope: "colgroup", colspan: columns.length }, name))),
      columns.some((column) => shape.columns[column]) && h("tr", h("td"), versions.map(heads))),
    h("tbody", rows.map((row) => h("tr", h("th", { scope: "row" }, shape.rows[row].label), versions.map(cells(row)))))));
}

/** The rows of a long table that are nearest to a marked form. */
function nearMarks({ before, after }) {
  const places = before.rows.map((_, place) => place);
  const isMarked = (place) => [before, after].some(({ rows }) => rows[place].cells.flat().some((form) => form.mark));
  const marks = places.filter(isMarked);
  const distance = (place) => Math.min(places.length, ...marks.map((mark) => Math.abs(mark - place)));
  return places.sort((a, b) => distance(a) - distance(b)).slice(0, ROWS_SHOWN).sort((a, b) => a - b);
}

function elsewhere({ name, elsewhere: forms }, isWhole) {
  const shown = isWhole ? forms : forms.filter((form) => form.mark).slice(0, ELSEWHERE_SHOWN);
  const listed = joined(shown.map((form) => h("span", entry(form), " ", h("code", form.features))), ", ");
  if (shown.length <= ELSEWHERE_SHOWN) return shown.length > 0 && h("p.quiet", `${name} also has `, listed, ".");
  return h("details.quiet", h("summary", `${name} has ${counted(shown.length, "form")} in other cells`), listed);
}

function tables({ lemma, before, after, sources, silent, url }, rows, isWhole, draw) {
  const forms = (table) => JSON.stringify(table.rows.map(({ cells }) => cells.map((cell) => cell.map(({ form }) => form))));
  const isFilled = (table, column) => rows.some((row) => table.rows[row].cells[column].length);
  const columns = [...before.columns.keys()].filter((column) => isFilled(before, column) || isFilled(after, column));
  const hasForms = ({ table }) => columns.some((column) => isFilled(table, column));
  const named = ({ name, kind }) => (kind === "wiktionary" && url ? [outside(url, "Wiktionary"), " ", h("span.quiet", name)] : name);
  const versions = [
    ...(forms(before) === forms(after)
      ? [{ name: "In the data", table: isWhole ? after : before, draw }]
      : [{ name: "Before", table: before, draw: entry }, { name: "After", table: after, draw }]),
    ...sources.filter(hasForms).map((source) => ({ name: named(source), table: source.table, draw: entry })),
  ];
  const perTable = Math.max(Math.floor(COLUMNS_PER_TABLE / columns.length), 1);
  const withoutForms = [...silent, ...sources.filter((source) => !hasForms(source)).map(({ name }) => name)];
  return [
    versions.map((_, place) => place % perTable === 0 && grid(lemma, versions.slice(place, place + perTable), rows, columns)),
    sources.map((source) => elsewhere(source, isWhole)),
    withoutForms.length > 0 && h("p.quiet", `Nothing for these cells in ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(withoutForms)}.`),
  ];
}

/** What the lemma itself becomes, which no cell shows. */
export function renamed({ lemma, after }) {
  const fixed = after.rows.flatMap(({ cells }) => cells.flat()).find((form) => form.lemma !== lemma);
  return fixed && [" → ", h("ins", word(fixed.lemma))];
}

export const wholeParadigm = (paradigm, draw) =>
  tables(paradigm, paradigm.before.rows.map((_, place) => place), true, draw);

export function sampleParadigm(paradigm) {
  const kept = nearMarks(paradigm);
  const { lemma, before, url } = paradigm;
  const cut = kept.length < before.rows.length && `${kept.length} of ${before.rows.length} table rows`;
  return h("article.sample",
    h("h3", h("a", { href: lemmaAddress(paradigm) }, word(lemma)), renamed(paradigm), " ",
      h("span.quiet", joined([before.caption && h("code", before.caption), cut, url && outside(url, "Wiktionary")], " · "))),
    tables(paradigm, kept, false, entry));
}
