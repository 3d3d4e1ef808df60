// Draws what /state says, and keeps nothing itself but what was typed. The address's fragment names the open run.
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const path = (...parts) => `/${parts.map(encodeURIComponent).join("/")}`;
const POLL_MS = 500;
const NO_SERVER = "The server does not answer. A run goes on for as long as swissknife-app does.";
const RESTARTED = "swissknife-app was started again. Open the address that it printed: your files and runs are there.";

const form = $("#form");
let state = { files: { documents: [], draft: [] }, runs: [], work: null };
let sending = 0; // uploads and starts that the server has not answered yet
let openKind = "";
let polls = 0;

async function call(method, address, body) {
  const response = await fetch(address, { method, body }).catch(() => Promise.reject(new Error(NO_SERVER)));
  if (response.status === 403) throw new Error(RESTARTED);
  const answer = await response.json().catch(() => ({ error: "The server failed. Its window has the details." }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

function say(selector, words) {
  const element = $(selector);
  if (element.textContent !== words) element.textContent = words;
  element.hidden = !words;
}

function complain(words) {
  say("#problem", words);
  if (words) $("#problem").scrollIntoView({ block: "nearest" });
}

// Redrawing what has not changed would take away the focus, and swallow a click.
const drawn = new Map();
function changed(part, ...facts) {
  const before = drawn.get(part);
  return drawn.set(part, JSON.stringify(facts)).get(part) !== before;
}

const openName = () => decodeURIComponent(location.hash.slice(1));
const setOpen = (name) => history.replaceState(null, "", name ? `/#${encodeURIComponent(name)}` : "/");
const isBusy = () => Boolean(sending || state.work?.running);
const isRunning = (run) => state.work?.running && state.work.name === run.name;

function drawForm() {
  const task = form.elements.task.value;
  for (const part of all("[data-for]")) part.hidden = part.disabled = !part.dataset.for.includes(task);
  $("#extend").hidden = task !== "table" || openKind !== "tabulate";
  for (const button of all(".starts, .tray input, .tray button")) button.disabled = isBusy() || button.hidden;
  const { web, team } = choices();
  const how = `${web ? "searches" : "does not search"} the web${team ? ", and uses a team" : ""}`;
  say("#next-hint", `It makes a new report from this one and the documents listed, and ${how}.`);
}

function drawFiles() {
  if (!changed("files", state.files)) return;
  for (const [tray, files] of Object.entries(state.files)) {
    const rows = files.map(({ name, size }) => {
      const onclick = () => send(() => call("DELETE", path("files", tray, name)));
      const amount = size < 1e6 ? `${Math.ceil(size / 1e3)} KB` : `${(size / 1e6).toFixed(1)} MB`;
      const remove = make("button", { type: "button", ariaLabel: `Remove ${name}`, onclick }, "Remove");
      return make("li", {}, make("span", {}, name), make("small", {}, amount), remove);
    });
    $(`[data-tray=${tray}] ul`).replaceChildren(...rows);
  }
}

function drawHistory() {
  const runs = state.runs.map((run) => (isRunning(run) ? { ...run, state: "running", changed: 0 } : run));
  if (!changed("history", runs, openName())) return;
  const rows = runs.map((run) => {
    const when = new Date(run.changed * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const link = { href: `#${encodeURIComponent(run.name)}`, ariaCurrent: run.name === openName() ? "true" : null };
    const detail = make("small", {}, run.changed ? `${when}, ${run.state}` : run.state);
    return make("li", {}, make("a", link, make("span", { dir: "auto" }, run.title), detail));
  });
  $("#history").hidden = !rows.length;
  say("#history summary", `Your runs (${rows.length})`);
  $("#history ul").replaceChildren(...rows);
}

function drawWork() {
  const work = state.work;
  $("#work").hidden = !work?.running;
  if (!work?.running || !changed("work", work)) return;
  say("#work h2", work.title);
  say("#doing", work.stopping ? "Stopping" : work.asked ? "Waiting for your answer" : work.doing);
  say("#used", work.used);
  $("#log").replaceChildren(...work.log.map((line) => make("li", {}, line)));
  $("#stop").disabled = work.stopping;
  $("#asking").hidden = !work.asked;
  if (changed("asked", work.asked) && work.asked) {
    say("#asked", work.asked);
    $("#answer").value = "";
    $("#answer").focus();
  }
}

async function drawRun() {
  const run = state.runs.find((run) => run.name === openName() && !isRunning(run));
  const isEmpty = !run && !state.work?.running;
  $("#welcome").hidden = !isEmpty || state.runs.length > 0;
  if (changed("empty", isEmpty)) $("#history").open = isEmpty;
  if (!changed("run", run)) return;
  $("#run").hidden = true;
  openKind = "";
  if (!run) return;
  const shown = await call("GET", path("runs", run.name)).catch(() => void drawn.delete("run"));
  if (!shown || run.name !== openName()) return;
  say("#run h2", run.title);
  for (const part of ["summary", "report", "steps"]) $(`#${part}`).innerHTML = shown[part]; // escaped in views.py
  const links = Object.entries(shown.downloads).map(([name, label]) =>
    make("a", { href: path("runs", run.name, name), download: "" }, `Download ${label}`),
  );
  $("#downloads").replaceChildren(...links);
  $("#resume").hidden = run.state === "finished";
  $("#following").hidden = $("#report").hidden = !links.length;
  $("#run").hidden = false;
  openKind = shown.kind;
  drawForm();
}

function draw() {
  for (const part of [drawFiles, drawHistory, drawWork, drawRun, drawForm]) part();
}

async function refresh() {
  const number = ++polls;
  try {
    const fresh = await call("GET", "/state");
    if (number !== polls) return; // a later answer is on its way
    const [isFirst, wasRunning] = [!drawn.has("files"), state.work?.running];
    state = fresh;
    if (!state.work?.running && (wasRunning || (isFirst && !openName()))) {
      const error = state.work?.error;
      if (error) complain(`No report for “${state.work.title}”. ${error}`);
      else {
        setOpen(state.work?.name ?? state.runs[0]?.name);
        $("#following").reset();
      }
    }
    say("#connection", "");
    draw();
  } catch (error) {
    say("#connection", error.message);
    if (error.message === RESTARTED) $("#work").hidden = true;
  }
}

async function send(request) {
  sending++;
  complain("");
  say("#note", "");
  drawForm();
  try {
    await request();
  } catch (error) {
    complain(error.message);
  }
  sending--;
  await refresh();
}

async function upload(tray, files) {
  const [notes, problems] = [[], []];
  for (const [number, file] of files.entries()) {
    say("#note", `Uploading ${file.name} (${number + 1} of ${files.length})`);
    const replaces = [...state.files[tray], ...files.slice(0, number)].some(({ name }) => name === file.name);
    await call("PUT", path("files", tray, file.name), file).then(
      () => replaces && notes.push(`Replaced ${file.name}.`),
      (error) => problems.push(`${file.name} was not added. ${error.message}`),
    );
  }
  say("#note", notes.join(" "));
  complain(problems.join(" "));
}

// A control that is not shown is disabled, and so is left out here.
function choices() {
  const shown = new FormData(form);
  return { web: shown.has("web"), team: shown.has("team"), password: shown.get("password") };
}

function columns() {
  const lines = $("#columns").value.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => line.match(/^(.+?):\s+(\S.*)$/)?.slice(1) ?? [line, line]);
  const named = Object.fromEntries(pairs.map(([name, question]) => [name.trim(), question]));
  if (Object.keys(named).length < pairs.length) throw new Error("Two columns have the same name. Give each its own.");
  return named;
}

function start(task, question = "") {
  if (isBusy()) return;
  send(async () => {
    const table = ["table", "extend"].includes(task) ? columns() : {};
    await call("POST", "/start", JSON.stringify({ task, question, columns: table, earlier: openName(), ...choices() }));
    state.work = { running: true, log: [] }; // so that a run that ends before the next poll is still noticed
    setOpen("");
    $("main").scrollTo(0, 0);
    $("main").scrollIntoView();
  });
}

function onSubmit(selector, action) {
  $(selector).onsubmit = (event) => {
    event.preventDefault();
    action(event.submitter);
  };
}

onSubmit("#form", ({ value: task }) => start(task, task === "ask" ? $("#question").value : ""));
onSubmit("#following", () => start("follow", $("#next").value));
onSubmit("#asking", () => send(() => call("POST", "/answer", $("#answer").value)));
$("#resume").onclick = () => start("resume");
$("#stop").onclick = () => send(() => call("POST", "/stop"));
for (const input of all(".tray input")) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    send(() => upload(input.id, files));
  };
}

// The password is never stored.
const remembered = all("[name=task], textarea, [type=checkbox]");
const typed = JSON.parse(sessionStorage.getItem("form")) ?? [];
typed.forEach((values, number) => Object.assign(remembered[number] ?? {}, values));
form.oninput = () => {
  sessionStorage.setItem("form", JSON.stringify(remembered.map(({ value, checked }) => ({ value, checked }))));
  drawForm();
};
onhashchange = () => {
  complain("");
  draw();
};

setOpen(openName()); // takes the token out of the address, now that the cookie has it
drawForm();
for (;;) {
  await refresh();
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
