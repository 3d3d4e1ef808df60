"use strict";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const copyOf = (template) => template.content.cloneNode(true);
const cardsOf = (selector) => [...new Set(all(selector).map((element) => element.dataset.card))];

const panel = one("aside");
const card = one("#card");
const appendix = one("#appendix");
const cited = cardsOf("main [data-card]:not(mark, #flags *)");
const flagged = cardsOf("#flags [data-card]");
const sideBySide = matchMedia("(min-width: 860px)");
const placesOf = (number) => all(`main [data-card="${number}"]:not(#flags *)`);
let current = null;

function centre(sheet) {
  const marks = all("rect", sheet).map((rect) => rect.getBoundingClientRect());
  const frame = sheet.getBoundingClientRect();
  if (!marks.length) return;
  sheet.scrollTop += marks[0].top - frame.top - frame.height / 2;
  // In a row, the last mark is the figure, which matters more than the row's label.
  sheet.scrollLeft += Math.max(marks[0].left - frame.left - 24, marks.at(-1).right - frame.right + 24);
}

// Each page's picture is stored once, however many claims cite it.
function drawPages(within) {
  for (const page of all("[data-page]", within)) page.prepend(copyOf(one(`#page-${page.dataset.page}`)));
  all(".sheet", within).forEach(centre);
}

function showInput(button) {
  for (const other of all("[data-input]", card)) other.setAttribute("aria-pressed", other === button);
  one("#input")?.remove();
  const exhibit = Object.assign(document.createElement("section"), { id: "input", className: "exhibit" });
  exhibit.append(copyOf(one("template", button)));
  button.closest(".working").after(exhibit);
  drawPages(exhibit);
}

function showResult(id) {
  const working = all(".working", card).find((section) => section.dataset.result === id);
  const input = one("[data-input]", working);
  if (input) showInput(input);
  working.focus();
}

function show(number) {
  current = number;
  for (const element of all("main [data-card]")) element.classList.toggle("current", element.dataset.card === number);
  panel.hidden = false;
  card.replaceChildren(copyOf(one(`#card-${number}`)));
  card.scrollTop = 0;
  one("#position").textContent = cited.includes(number) ? `${cited.indexOf(number) + 1} / ${cited.length}` : "";
  drawPages(card);
  const input = one("[data-input]", card);
  if (input) showInput(input);
}

function goTo(number) {
  show(number);
  const places = placesOf(number);
  places[0]?.scrollIntoView({ block: sideBySide.matches ? "center" : "start" });
  places.findLast((place) => place.tabIndex >= 0)?.focus({ preventScroll: true });
}

function step(numbers, by) {
  const at = numbers.indexOf(current);
  if (numbers.length) goTo(numbers.at(at < 0 ? Math.min(by, 0) : (at + by) % numbers.length));
}

function close() {
  panel.hidden = !sideBySide.matches;
}

function activate(event) {
  const within = (selector) => event.target.closest(selector);
  let target;
  if (within("a[target]")) return;
  if ((target = within("[data-card]"))) {
    (within("#flags") || !sideBySide.matches ? goTo : show)(target.dataset.card);
  } else if ((target = within("a[href^='#']"))) {
    // In a frame, the browser would follow this link to the page around it.
    const place = document.getElementById(target.getAttribute("href").slice(1));
    if (appendix?.contains(place)) appendix.open = true;
    place?.scrollIntoView();
  } else if ((target = within("[data-input]"))) showInput(target);
  else if ((target = within("[data-from]"))) showResult(target.dataset.from);
  else if ((target = within("[data-step]"))) step(cited, Number(target.dataset.step));
  else if (within("#close")) close();
  else if ((target = within(".sheet"))) {
    target.classList.toggle("zoomed");
    centre(target);
  } else return;
  event.preventDefault();
}

const keys = {
  j: () => step(flagged, 1),
  k: () => step(flagged, -1),
  arrowright: () => step(cited, 1),
  arrowleft: () => step(cited, -1),
  escape: close,
};

document.addEventListener("click", activate);
document.addEventListener("keydown", (event) => {
  const scrollsPage = event.key.startsWith("Arrow") && event.target.matches(".zoomed");
  if (!panel || event.ctrlKey || event.metaKey || event.altKey || scrollsPage) return;
  if (event.key === "Enter" && event.target.matches("td, th, .sheet")) return activate(event);
  const action = keys[event.key.toLowerCase()];
  if (action) event.preventDefault();
  action?.();
});

// With no script and on paper, the appendix is the evidence.
if (appendix) {
  appendix.open = false;
  addEventListener("beforeprint", () => (appendix.open = true));
}
if (cited.length) {
  const begin = () => (sideBySide.matches ? show(current ?? cited[0]) : close());
  sideBySide.addEventListener("change", begin);
  begin();
}
