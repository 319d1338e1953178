// A player's seat. Everyone gets the same cards; this marks one as theirs and keeps its gauge in view.

const { body } = document;
const bar = document.querySelector("#seat");
const [mine] = bar.children;
const MOST_OFFERED = 24;
let view = "mine";

function ownCard() {
  const name = body.dataset.name?.toLowerCase();
  return [...document.querySelectorAll("[data-person]")].find((card) => card.dataset.holder.toLowerCase() === name);
}

// Someone who gave a name of their own has no card, and is not asked again.
const isSeated = () => localStorage.getItem("guest") !== body.dataset.name;

export function sit() {
  const card = ownCard();
  if (!card && !bar.hidden && isSeated()) return location.reload(); // renamed or gone: ask again, with today's names
  const naming = document.querySelector(".naming");
  if (naming) naming.hidden = Boolean(card) || !isSeated();
  const [offered, people] = [".naming [data-seat]", "[data-person]"].map((each) => document.querySelectorAll(each).length);
  if (naming && !naming.hidden && offered < Math.min(people, MOST_OFFERED)) return location.reload(); // someone joined
  for (const each of document.querySelectorAll(".card")) each.classList.toggle("mine", each === card);
  bar.hidden = !card;
  body.dataset.showing = card ? view : "party";
  for (const button of bar.children) button.setAttribute("aria-pressed", button.dataset.view === view);
  if (!card) return;
  const texts = [card.dataset.holder, card.querySelector(".figure").firstChild.textContent];
  const spans = texts.map((textContent) => Object.assign(document.createElement("span"), { textContent }));
  mine.replaceChildren(...spans, card.querySelector(".gauge").cloneNode(true));
}

function addTo(name) {
  for (const option of document.querySelectorAll("#add-to option")) if (option.value === name) option.selected = true;
}

function become(name) {
  const secure = location.protocol === "https:" ? "; Secure" : "";
  document.cookie = `laden-name=${encodeURIComponent(name)}; Max-Age=34560000; Path=/; SameSite=Lax${secure}`;
  if ("name" in body.dataset) body.dataset.name = name;
  if (!ownCard()) localStorage.setItem("guest", name);
  document.querySelector("dialog").close();
  show("mine");
}

function show(wanted) {
  view = wanted;
  sit();
  if (view === "mine") addTo(ownCard()?.dataset.holder);
  scrollTo(0, 0);
}

document.addEventListener("click", ({ target }) => {
  const { seat, view: wanted } = target.closest("[data-seat], [data-view]")?.dataset ?? {};
  if (seat) become(seat);
  if (wanted) show(wanted);
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-naming]")) return;
  event.preventDefault();
  become(event.target.elements.name.value.trim());
});

sit();
addTo(ownCard()?.dataset.holder);
