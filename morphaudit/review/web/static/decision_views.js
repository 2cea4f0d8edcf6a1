// The views of what has been decided: history, stale decisions, agreement and exports.

import { filtered, isFiltered, unfiltered } from "./address.js";
import { badge, button, counted, h, joined, table, thousands, when, word } from "./dom.js";
import { editInWords, item, pager, rowInBrief } from "./parts.js";
import { confirm, enqueue, post, request, reviewer, say, session, undo } from "./session.js";

const patternLink = ({ dataset, pattern, title }) => h("a.opens", { href: unfiltered("/pattern", { dataset, pattern }) }, title);

function historyRow(decision) {
  const direction = decision.undone ? "redo" : "undo";
  const takeBack = decision.reviewer === reviewer() ? () => undo(direction, decision.id) : null;
  const isOne = decision.count === 1 && decision.lemma !== null;
  return item(`tr.${decision.undone ? "undone" : ""}`, decision.id, { [decision.undone ? "U" : "u"]: takeBack },
    h("td.quiet", when(decision.time)),
    h("td", h("bdi", decision.reviewer)),
    h("td", joined([...decision.verdicts, decision.category && `category ${decision.category}`], ", "), decision.patterns === 1 && editInWords(decision),
      decision.note && h("div", h("q", { dir: "auto" }, decision.note)), decision.undone && [" ", badge("undone")]),
    h("td", patternLink(decision), decision.patterns > 1 && ` and ${counted(decision.patterns - 1, "other pattern")}`,
      h("div", isOne ? rowInBrief({ ...decision, changes: {} }) : decision.count > 0 && h("span.quiet", counted(decision.count, "finding")))),
    h("td", takeBack && button(decision.undone ? "Redo" : "Undo", () => enqueue(takeBack))));
}

export const history = (data) => ({
  title: "History",
  content: [
    h("h1", "History"),
    h("p.quiet", "Every decision is saved in ", h("code", data.overview.file), ". You can undo any of your own."),
    data.overview.torn.length > 0 && h("p.notice", `Cut short while being written, never confirmed, and ignored: line ${data.overview.torn.join(", ")}.`),
    data.steps.length ? table("Decisions, the latest first", ["When", "Who", "Decision", "On", "Undo"], data.steps.map(historyRow)) : h("p", "Nothing is decided yet."),
    pager(data),
  ],
});

export const stale = (data) => ({
  title: "Stale decisions",
  content: [
    h("h1", counted(data.count, "stale decision")),
    h("p.quiet", "A decision is stale when its row or its finding is gone. It counts again if they return."),
    data.overview.elsewhere && h("p.notice", data.overview.elsewhere),
    data.count > 0 && table("Stale decisions", ["Row", "Pattern", "Status", "Why it is stale"], data.rows.map((row) =>
      h("tr", h("td", rowInBrief(row)), h("td.quiet", `${row.dataset}: ${row.title}`),
        h("td", badge(row.status), " ", h("bdi", row.decided_by)), h("td", row.reason)))),
    pager(data),
  ],
});

export function agreement({ groups, reviewers, overview }) {
  const measured = ({ raw, alpha }) => [h("td", raw.toFixed(3)), h("td", alpha?.toFixed(3) ?? "undefined")];
  const { disputed } = overview.progress;
  return {
    title: "Agreement",
    content: [
      h("h1", "Agreement"),
      reviewers.length > 0 && h("p", "Reviewers: ", joined(reviewers.map(word), ", "), "."),
      groups.length
        ? table("Agreement", ["Of", "Findings with two verdicts", "Verdict: raw", "Verdict: α", "Category: raw", "Category: α"],
          groups.map((group) => h("tr", h("th", { scope: "row" }, group.name), h("td", thousands(group.verdict.findings)),
            measured(group.verdict), measured(group.category))))
        : h("p", "No finding has been accepted or rejected by two reviewers yet."),
      disputed > 0 && h("p.notice", h("a", { href: "/?status=disputed" }, counted(disputed, "disputed finding")), ": nothing is applied there until the reviewers agree."),
      h("p.quiet", "Raw agreement is the share of pairs of reviewers that agree. Krippendorff's α corrects it for chance, and is undefined while all reviewers say the same. A rejected finding has the category “no error”."),
    ],
  };
}

const download = (label, url) => button(label, () => enqueue(async () => {
  say("Preparing the file…");
  const response = await request(url);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  say(`Downloaded ${name}.`);
}));

function importForm() {
  const file = h("input", { type: "file", accept: ".xlsx", required: "" });
  const name = h("input", { value: reviewer(), required: "", size: 12, dir: "auto" });
  const onsubmit = (event) => {
    event.preventDefault();
    enqueue(async () => {
      say("Importing…");
      const { step, count, unmatched } = await post(unfiltered("/api/import", { reviewer: name.value }), file.files[0]);
      await session.show({ stay: true });
      const skipped = unmatched.length ? ` Skipped ${counted(unmatched.length, "row")} that the audit no longer has, from ${unmatched[0]}.` : "";
      confirm(`Imported decisions on ${counted(count, "finding")}.${skipped}`, name.value === reviewer() && step);
    });
  };
  return h("form.buttons", { onsubmit }, h("label", "Filled-in workbook ", file), h("label", "Filled in by ", name), h("button", "Import"));
}

function acceptedPattern(pattern) {
  const address = (path) => unfiltered(path, { dataset: pattern.dataset, pattern: pattern.pattern });
  const copy = () => enqueue(async () => {
    await navigator.clipboard.writeText(await (await request(address("/api/issue"))).text());
    say("Copied the issue text.");
  });
  return h("tr", h("td", patternLink(pattern), h("div.quiet", pattern.dataset)), h("td", thousands(pattern.count)),
    h("td", h("div.buttons.small", download("Patch", address("/api/patch")), download("Issue text", address("/api/issue")), button("Copy issue text", copy))));
}

export const share = (data) => ({
  title: "Export",
  content: [
    h("h1", "Export and import"),
    h("h2", "Workbook"),
    h("p", download(`Download ${counted(data.count, "finding")} as .xlsx`, filtered("/api/queue.xlsx")), " ",
      h("span.quiet", isFiltered() ? "The queue's filters apply." : "Filter the queue first to export a part.")),
    importForm(),
    h("h2", "For UniMorph"),
    data.patterns.length
      ? [table("Accepted patterns", ["Accepted pattern", "Findings", "Files"], data.patterns.map(acceptedPattern)), pager(data),
        h("p", download("Download all as .zip", "/api/upstream.zip"), " ", h("span.quiet", "It also has a patch that makes all of a data set's fixes together."))]
      : h("p.quiet", "Accept a pattern, and its patch and issue text appear here."),
    h("h2", "For Wiktionary"),
    data.wiktionary
      ? h("p", download("Download the pages to correct", "/api/pages"), " ", h("span.quiet", counted(data.wiktionary, "finding")))
      : h("p.quiet", "Accept a finding of the category “wiktionary”, and its page is listed here."),
  ],
});
