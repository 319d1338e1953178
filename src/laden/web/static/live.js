// Following the party: the server sends the elements that changed, and they are morphed in place.
import { sit } from "./seat.js";

const [SILENCE, RETRY] = [10_000, 3_000];
const box = document.querySelector("#toast");
const banner = document.querySelector("#link");
let seen = document.body.dataset.seen;
let source, patience;

export function toast(html, isHearsay = false) {
  const news = Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
  // Someone else's news does not take away the way to undo one's own.
  const own = isHearsay && box.querySelector(".news:not(.refusal):has(button)");
  box.replaceChildren(...(own ? [news, own] : [news]));
  htmx.process(news);
  const fade = () => (news.matches(":hover, :focus-within") ? setTimeout(fade, 2000) : news.remove());
  setTimeout(fade, Math.min(4000 + 30 * news.textContent.trim().length, isHearsay ? 6000 : 10_000));
}

function warn(text) {
  [banner.textContent, banner.hidden] = [text, !text];
}

// The server sends a pulse every few seconds. Without one, the line is dead whatever the browser thinks.
function expectPulse() {
  clearTimeout(patience);
  patience = setTimeout(lose, SILENCE);
}

async function lose() {
  source.close();
  clearTimeout(patience);
  warn("Out of touch with the table. What you see may be old; trying again…");
  const answer = await fetch("/api/log?most=1", { signal: AbortSignal.timeout(RETRY) }).catch(() => undefined);
  if (answer?.status === 401) return warn("This link has been revoked. Ask the game master for the new one.");
  patience = setTimeout(listen, answer?.ok ? RETRY / 3 : RETRY);
}

function listen() {
  source?.close();
  clearTimeout(patience);
  if (document.hidden) return; // a browser allows few connections, and a sleeping phone loses them anyway
  source = new EventSource(`/events?seen=${seen}`);
  expectPulse();
  source.onopen = () => warn("");
  source.onerror = lose;
  source.addEventListener("pulse", expectPulse);
  source.onmessage = ({ data, lastEventId }) => {
    expectPulse();
    seen = lastEventId;
    show(Object.assign(document.createElement("template"), { innerHTML: data }).content);
  };
}

function show(parts) {
  const top = parts.querySelector("#top");
  if (top && top.dataset.game !== document.querySelector("#top").dataset.game) return location.reload();
  const before = new Map([...document.querySelectorAll("[data-tier]")].map((card) => [card.id, { ...card.dataset }]));
  const receiver = document.querySelector("#add-to")?.value;
  for (const part of [...parts.children]) {
    const old = document.getElementById(part.id);
    if (old) {
      Idiomorph.morph(old, part, { callbacks: { beforeAttributeUpdated: (name) => name !== "data-shift" } });
      htmx.process(document.getElementById(old.id));
    } else if (part.matches(".news") && part.dataset.stamp !== box.firstElementChild?.dataset.stamp) {
      toast(part.outerHTML, true); // unless it is our own edit, which has been told already
    }
  }
  for (const option of document.querySelectorAll("#add-to option")) {
    if (option.value === receiver) option.selected = true;
  }
  for (const [id, was] of before) markShift(document.getElementById(id), was);
  sit();
  htmx.trigger(document.body, "party");
}

function markShift(card, was) {
  if (!card || card.dataset.tier === was.tier) return;
  const text = `${Number(card.dataset.rank) > was.rank ? "▲" : "▼"} was ${was.tier}`;
  card.dataset.shift = text;
  setTimeout(() => card.dataset.shift === text && delete card.dataset.shift, 10000);
}

document.addEventListener("visibilitychange", listen);
window.addEventListener("online", listen);
listen();
