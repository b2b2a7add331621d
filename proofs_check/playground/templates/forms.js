// The forms and the address. Nothing here knows any mathematics: it sends text to Python, and shows the answer.

const PATIENCE = 1000; // Milliseconds. After so long, Stop ends a question rather than wait for it.
const FRAME = 60; // Milliseconds. Batches come no faster, so that one can watch them pile up.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const inputs = (form) => all("[name]", form);
const startOf = (input) => input.defaultValue ?? input.querySelector("[selected]").value;
const fieldsOf = (form) => Object.fromEntries(inputs(form).map((input) => [input.name, input.value]));
const nameOf = (form) => form.getAttribute("name");

const quick = new Python();
const slow = new Python();
let form = null; // The one on show.
let question = null; // The latest one.
let board = null;
let addressTimer = null;

// Questions that come while Python is busy replace one another, and only the last is asked.
function ask() {
  if (slow.isBusy) slow.stop();
  const fields = fieldsOf(form);
  question = { form, fields, python: fields[form.dataset.slowIf] ? slow : quick };
  form.ariaBusy = "true";
  for (const label of all("[data-only-for]", form)) {
    label.hidden = !label.dataset.onlyFor.split(" ").includes(form.querySelector("select").value);
  }
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 150); // Browsers limit how often it may change.
  if (!question.python.isBusy) pursue(question);
}

async function pursue(asked) {
  asked.since = performance.now();
  const answer = await asked.python.ask(nameOf(asked.form), asked.fields);
  if (asked !== question) {
    // During a drag, an earlier answer is better than none.
    if (asked.python === question.python && !answer.error) show(asked.form, answer);
    if (!question.since && !question.python.isBusy) pursue(question);
    return;
  }
  show(asked.form, answer);
  board = answer.board;
  if (answer.has_more) await new Promise((resume) => setTimeout(resume, asked.since + FRAME - performance.now()));
  if (asked !== question) return;
  if (answer.has_more && !asked.isStopped) pursue(asked);
  else asked.form.ariaBusy = "false";
}

function stop() {
  question.isStopped = true;
  const hasWaited = !question.since || performance.now() - question.since > PATIENCE;
  if (question.python === quick && !hasWaited) return;
  question.since = performance.now();
  const { python, form: stopped } = question;
  python.stop();
  show(stopped, { error: "Stopped." });
  stopped.ariaBusy = "false";
}

function show(form, { html, python, error }) {
  const alert = form.querySelector(".error");
  alert.hidden = !error;
  alert.textContent = error ?? "";
  form.classList.toggle("failed", Boolean(error));
  if (error) return;
  const focused = document.activeElement;
  for (const slot of all("[data-slot]", form)) {
    if (slot.shown === html[slot.dataset.slot]) continue;
    const place = all("[data-set]", slot).indexOf(focused);
    slot.innerHTML = slot.shown = html[slot.dataset.slot];
    all("[data-set]", slot)[place]?.focus({ preventScroll: true });
  }
  form.querySelector(".python").hidden = !python;
  form.querySelector(".python code").textContent = python;
}

function change(fields) {
  for (const input of inputs(form)) input.value = fields[input.name] ?? input.value;
  ask();
}

// The address is the tool's name, and then its fields: #bounds?eps=0.05&m=100
function writeAddress() {
  history.replaceState(null, "", `#${nameOf(form)}?${new URLSearchParams(fieldsOf(form))}`);
}

function readAddress() {
  const [, name, query] = location.hash.match(/^#?([^?]*)(\?.*)?/);
  form = [...document.forms].find((each) => nameOf(each) === name) ?? document.forms[0];
  for (const each of document.forms) each.hidden = each !== form;
  for (const link of all("[data-tools]")) {
    link.ariaCurrent = link.dataset.tools.split(" ").includes(nameOf(form)) ? "page" : null;
  }
  const starts = Object.fromEntries(inputs(form).map((input) => [input.name, startOf(input)]));
  board = null;
  change(query ? { ...starts, ...Object.fromEntries(new URLSearchParams(query)) } : {});
}

function press(target) {
  const settings = target.closest("[data-set]")?.dataset.set;
  if (settings) change(Object.fromEntries(new URLSearchParams(settings.replaceAll(" ", "&"))));
}

document.addEventListener("input", () => {
  for (const hidden of all("input[hidden]", form)) hidden.value = startOf(hidden);
  board = null;
  ask();
});
document.addEventListener("click", ({ target }) => (target.matches(".stop") ? stop() : press(target)));
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input") && form.dataset.slowIf) {
    change({ [form.dataset.slowIf]: "yes" });
  } else if (["Enter", " "].includes(event.key) && event.target.matches("svg [data-set]")) {
    event.preventDefault();
    press(event.target);
  }
});
addEventListener("hashchange", readAddress);
makeDraggable(document.forms.points.querySelector(".picture"), () => board, change);
readAddress();
