// The form in which a fix is edited, a category corrected or a note added.

import { byId, fill, h, word } from "./dom.js";
import { confirm, decide, enqueue, post, session } from "./session.js";

const FIELDS = ["lemma", "form", "features"];
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const labelled = (label, control) => h("label.field", h("span", label), control);
const options = (choices, chosen) =>
  choices.map(([value, label]) => h("option", { value, selected: value === chosen ? "" : null }, label));

function open(title, controls, focus, save) {
  const dialog = byId("form");
  const problem = h("p.problem", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    enqueue(async () => {
      if (!dialog.open) return;
      dialog.close();
      try {
        await save(values);
      } catch (error) {
        dialog.showModal();
        fill(problem, capital(error.message), ".");
      }
    });
  };
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = h("form", { onsubmit },
    h("h2", { id: "form-title" }, title), controls, problem,
    h("div.buttons", h("button.accept", "Save"), cancel));
  // Enter saves from a list too, so that a category is one key, a choice and Enter.
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || event.target.tagName !== "SELECT") return;
    event.preventDefault();
    form.requestSubmit();
  };
  fill(dialog, form).showModal();
  form.elements[focus].focus();
  form.elements[focus].select?.();
}

const text = (name, value, placeholder) =>
  h("input", { name, value, placeholder, dir: "auto", autocomplete: "off", spellcheck: name === "note" });

function fixControls(values, actions, action) {
  const inputs = FIELDS.map((name) => text(name, values?.[name], values ? null : "as proposed for each row"));
  const choice = h("select", { name: "action" }, options(actions, action));
  choice.onchange = () => inputs.forEach((input) => (input.disabled = choice.value === "drop"));
  choice.onchange();
  return [labelled("Fix", choice), inputs.map((input) => labelled(capital(input.name), input))];
}

function remarkControls(category) {
  const choices = [["", category ? `keep: ${category}` : "not stated"], ...session.overview.categories.map((c) => [c, c])];
  return [labelled("Category", h("select", { name: "category" }, options(choices))), labelled("Note", text("note"))];
}

const remarks = ({ category, note }) => ({ category: category || null, note: note.trim() || null });

/** Only fields that differ from `read`, the row in the file, or from `shown` are sent. */
function editOf(values, shown, read) {
  const isMeant = (name) =>
    name in values && (shown ? values[name] !== (shown[name] ?? "") || shown[name] !== read[name] : values[name]);
  return { action: values.action, ...Object.fromEntries(FIELDS.filter(isMeant).map((name) => [name, values[name]])) };
}

const ACTIONS = [["replace", "Change the row"], ["drop", "Remove the row"], ["add", "Keep it, and add this row"]];

/** `about` has the `name`, `category` and `action` of the target, and its `row` if it is one. */
export function editFix(target, about) {
  const { row } = about;
  const action = about.action === "add" ? "add" : "replace";
  const focus = row && !row.changes.features ? "form" : "features";
  const controls = [fixControls(row?.fixed, ACTIONS, action), remarkControls(about.category)];
  open(["Edit and accept the fix for ", about.name], controls, focus, (values) =>
    decide(target, { edit: editOf(values, row?.fixed, row), ...remarks(values) }));
}

export function annotate(target, about, focus) {
  open(["Category and note for ", about.name], remarkControls(about.category), focus, (values) =>
    decide(target, remarks(values)));
}

export function correctRow(dataset, shown, read) {
  open(["Correct ", word(shown.form)], [fixControls(shown, ACTIONS, "replace"), remarkControls()], "form", async (values) => {
    const edit = editOf(values, shown, read);
    const { step } = await post("/api/correct", { dataset, row: read.row, edit, ...remarks(values) });
    await session.show({ stay: true });
    confirm("Corrected 1 row. Saved.", step);
  });
}
