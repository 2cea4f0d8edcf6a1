// A paradigm before and after, beside what each source says.

import { lemmaAddress } from "./address.js";
import { counted, h, joined, marked, outside, spoken, word } from "./dom.js";

const MARKS = { flagged: " (flagged)", fixed: " (corrected)", added: " (added)" };
const ROWS_SHOWN = 9;
const ELSEWHERE_SHOWN = 8;

export function entry(form) {
  const text = form.pieces ? marked(form.pieces, form.mark === "flagged" ? "del" : "ins") : word(form.form);
  const title = form.tagged && joined([form.tagged, form.where, form.count > 1 && `${form.count} times`], " · ").join("");
  return h(`span.entry.${form.mark ?? ""}`, { title }, text,
    form.qualifier && h("small.quiet", ` ${form.qualifier}`), form.mark in MARKS && spoken(MARKS[form.mark]));
}

function grid(caption, { columns, rows }, kept, draw) {
  const cell = (forms) => h("td", forms.map((form) => h("div", draw(form))));
  return h("table.paradigm",
    h("caption", caption),
    columns.some(Boolean) && h("thead", h("tr", h("td"), columns.map((label) => h("th", { scope: "col" }, label)))),
    h("tbody", kept.map((place) => h("tr", h("th", { scope: "row" }, rows[place].label), rows[place].cells.map(cell)))));
}

/** The rows of a long table that are nearest to a marked form. */
function nearMarks({ before, after }) {
  const places = before.rows.map((_, place) => place);
  const isMarked = (place) => [before, after].some(({ rows }) => rows[place].cells.flat().some((form) => form.mark));
  const marks = places.filter(isMarked);
  const distance = (place) => Math.min(...marks.map((mark) => Math.abs(mark - place)));
  const near = places.length <= ROWS_SHOWN ? places : places.filter((place) => distance(place) <= 1);
  return near.sort((a, b) => distance(a) - distance(b)).slice(0, ROWS_SHOWN).sort((a, b) => a - b);
}

function source({ name, kind, table, elsewhere }, kept, url, isWhole) {
  const caption = kind === "wiktionary" && url ? [outside(url, "Wiktionary"), " ", h("bdi", name)] : h("bdi", name);
  const others = isWhole ? elsewhere : elsewhere.filter((form) => form.mark).slice(0, ELSEWHERE_SHOWN);
  const listed = joined(others.map((form) => h("span", entry(form), " ", h("code", form.features))), ", ");
  const isEmpty = kept.every((place) => table.rows[place].cells.flat().length === 0);
  return h("div.source",
    isEmpty ? h("p.quiet", caption, ": nothing in these cells") : grid(caption, table, kept, entry),
    others.length > 0 && (others.length > ELSEWHERE_SHOWN
      ? h("details.quiet", h("summary", `${counted(others.length, "form")} in other cells`), listed)
      : h("p.quiet", "In other cells: ", listed)));
}

function tables(paradigm, kept, isWhole, draw) {
  const { before, after, sources, silent, url } = paradigm;
  const isSame = JSON.stringify(before).replaceAll('"flagged"', "null") === JSON.stringify(after).replaceAll('"flagged"', "null");
  return [
    h("div.tables",
      !(isSame && isWhole) && grid(isSame ? "In the data" : "Before", before, kept, entry),
      (!isSame || isWhole) && grid(isSame ? "In the data" : "After", after, kept, draw),
      sources.map((each) => source(each, kept, url, isWhole))),
    silent.length > 0 && h("p.quiet", `Not in ${silent.join(" or ")}.`),
  ];
}

export const wholeParadigm = (paradigm, draw) =>
  tables(paradigm, paradigm.before.rows.map((_, place) => place), true, draw);

export function sampleParadigm(paradigm) {
  const kept = nearMarks(paradigm);
  const { lemma, before, url } = paradigm;
  const cut = kept.length < before.rows.length && `${kept.length} of ${before.rows.length} table rows`;
  return h("article.sample",
    h("h3", h("a", { href: lemmaAddress(paradigm) }, word(lemma)), " ",
      h("span.quiet", joined([before.caption && h("code", before.caption), cut, url && outside(url, "Wiktionary")], " · "))),
    tables(paradigm, kept, false, entry));
}
