// The rows of a proposal. They are kept as JSON in a field of the form; the server says what they mean.
import { keep } from "./kept.js";
import { parsed } from "./steady.js";

const on = (name, act) => document.addEventListener(name, act);
const part = (selector) => document.querySelector(`#import ${selector}`);
const copy = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const items = () => [...part("#rows").children];
let rows = [];
let isAsking = false;
let isStale = false;
const PAUSE = 150;

function drawn(row) {
  const item = copy("name" in row ? "row" : "comment");
  item.querySelector("q").textContent = row.words ?? "";
  item.querySelector("small").textContent = row.trouble ?? "";
  item.classList.add(`depth-${Math.min(row.depth ?? 0, 4)}`);
  offerHolders(item, row);
  for (const cell of item.querySelectorAll("[data-cell]")) cell.value = row[cell.dataset.cell] ?? "";
  for (const cell of item.querySelectorAll("[data-fact]")) cell.value = row.facts?.[cell.dataset.fact] ?? "";
  dress(item, row);
  return item;
}

const holderChoices = () => document.getElementById("row").content.querySelector("[data-cell=holder]");

// A row's holder is one of the party's, a place that is to be made, or someone who has gone since.
function offerHolders(item, row) {
  const select = item.querySelector("[data-cell=holder]");
  if (!select) return;
  select.replaceChildren(...holderChoices().cloneNode(true).options);
  if (row.holder && ![...select.options].some((each) => each.value === row.holder)) {
    const isNew = JSON.parse(part("[name=places]").value || "[]").includes(row.holder);
    select.add(new Option(`${row.holder} (${isNew ? "a new place" : "gone"})`, row.holder));
  }
  select.value = row.holder ?? "";
}

function followHolders(names) {
  const [ground, ...others] = [...holderChoices().options].sort((one, other) => Boolean(one.value) - Boolean(other.value));
  if (JSON.stringify(others.map((each) => each.value)) === JSON.stringify(names)) return;
  holderChoices().replaceChildren(ground, ...names.map((name) => new Option(name, name)));
  items().forEach((item, at) => offerHolders(item, rows[at]));
}

// "Each" or "in all" is asked only of a figure for several things.
function dress(item, row) {
  for (const cell of item.querySelectorAll("[data-cell$=_for]")) {
    cell.hidden = !row[cell.dataset.cell.replace("_for", "")] || ["", "1"].includes(row.count ?? "");
  }
  item.querySelector("[data-leave]")?.setAttribute("aria-pressed", Boolean(row.is_left_out));
}

function show(found) {
  rows = found;
  part("#rows").replaceChildren(...rows.map(drawn));
  [part("#accepting").hidden, part("#source").open] = [false, false];
  changed();
}

function changed() {
  part("[name=rows]").value = JSON.stringify(rows);
  keep(part("[name=rows]"));
  refresh();
}

// One request at a time, and all again if anything has changed meanwhile.
async function refresh() {
  isStale = true;
  if (isAsking) return;
  isAsking = true;
  try {
    while (isStale && part("#rows")) {
      isStale = false;
      if (await showNotes()) await showOutcome();
    }
  } finally {
    isAsking = false;
  }
}

// The files go only where a character's file or an export is among them. An answer that is out of date is dropped.
async function ask(path, withFiles) {
  const form = new FormData(part("#rows").closest("form"));
  const body = withFiles ? form : new URLSearchParams([...form].filter(([key]) => /^(rows|places|answer)/.test(key)));
  const answer = await fetch(path, { method: "POST", body }).then((reply) => reply.json()).catch(() => undefined);
  if (isStale || !part("#rows")) return undefined;
  if (!answer) part("#total").textContent = "No totals just now. Your rows are kept.";
  return answer;
}

// Says whether the rows are whole, so that accepting them can be tried.
async function showNotes() {
  const answer = await ask("ask/notes");
  if (!answer) return false;
  followHolders(answer.holders);
  items().forEach((item, at) => note(item, rows[at], ...answer.notes[at]));
  addQuestions(answer.queries);
  const holes = answer.notes.filter(([, hole]) => hole).length;
  if (holes || answer.queries) {
    part("#total").textContent = holes ? `${holes} to fill in` : "";
    part("#outcome").replaceChildren();
  }
  return !holes && !answer.queries;
}

async function showOutcome() {
  await new Promise((done) => setTimeout(done, PAUSE)); // whoever is typing needs the notes first
  const answer = !isStale && part("#rows") && (await ask("ask/outcome", Boolean(part("[data-whole]"))));
  if (!answer) return;
  part("#total").textContent = answer.total;
  part("#outcome").innerHTML = answer.outcome;
  const asked = addQuestions(answer.queries);
  for (const each of document.querySelectorAll("#import [data-difference]")) if (!asked.includes(each.dataset.asks)) each.remove();
}

// A question that is on show stays as it is, since someone may be typing in it. Returns the names of those asked.
function addQuestions(html) {
  const box = part("#dialog-queries");
  const questions = [...parsed(html).querySelectorAll("[data-asks]")];
  for (const question of questions) {
    const name = question.dataset.asks;
    if ([...box.querySelectorAll("[data-asks]")].some((each) => each.dataset.asks === name)) continue;
    for (const earlier of box.querySelectorAll("[type=hidden]")) if (earlier.name === name) earlier.remove();
    box.append(question);
  }
  return questions.map((each) => each.dataset.asks);
}

function note(item, row, text, hole) {
  item.querySelector("small").textContent = [row.trouble, text].filter(Boolean).join(" · ");
  item.classList.toggle("hole", Boolean(hole));
  item.classList.toggle("doubt", Boolean(row.trouble));
  for (const cell of item.querySelectorAll("[data-cell]")) cell.setAttribute("aria-invalid", cell.dataset.cell === hole);
}

function insert(at, row, replaced = 0) {
  const [item, following] = [drawn(row), items()[at]];
  rows.splice(at, replaced, row);
  if (replaced) following.replaceWith(item);
  else part("#rows").append(item);
  item.querySelector("[data-cell=name]").select();
  changed();
}

on("htmx:afterSwap", ({ target }) => {
  const text = target.id === "review" ? part("[data-rows]")?.dataset.rows : target.id === "dialog-body" && part("[name=rows]")?.value;
  if (target.id === "review" && text) {
    part("[name=places]").value = part("[data-places]").dataset.places;
    keep(part("[name=places]"));
  }
  if (text && (target.id === "review" || text !== "[]")) show(JSON.parse(text));
});

document.body.addEventListener("party", () => document.querySelector("dialog").open && part("#accepting:not([hidden])") && refresh());

on("input", ({ target }) => {
  if (target.matches("#import [type=file]")) part("#accepting").hidden = true; // until it has been read
  if (target.matches("#import :is([name^=answer], [name=to])") && !part("#accepting").hidden) refresh();
  if (!target.matches("#rows :is([data-cell], [data-fact])")) return;
  const item = target.closest("li");
  const row = rows[items().indexOf(item)];
  if (target.dataset.fact) row.facts = { ...row.facts, [target.dataset.fact]: target.value.trim() };
  else row[target.dataset.cell] = target.value.trim();
  dress(item, row);
  changed();
});

on("click", ({ target }) => {
  const button = target.closest("#import button");
  if (!button) return;
  const at = items().indexOf(button.closest("li"));
  if (button.matches("[data-add]")) insert(rows.length, { name: "", holder: rows.at(-1)?.holder ?? "" });
  if (button.matches("[data-make]")) insert(at, { ...rows[at], name: rows[at].words.slice(0, 60), trouble: "" }, 1);
  if (button.matches("[data-leave]")) {
    rows[at].is_left_out = !rows[at].is_left_out;
    dress(button.closest("li"), rows[at]);
    changed();
  }
});

// Accept leads to the first hole, so that it is filled in its own row.
on("htmx:confirm", (event) => {
  const hole = event.detail.elt.matches("#accepting .main") && part(".hole");
  if (!hole) return;
  event.preventDefault();
  (hole.querySelector("[aria-invalid=true]") ?? hole.querySelector("input")).focus();
});
