// The forms and the address. Nothing here knows any mathematics: it sends text to Python, and shows the answer.

const PATIENCE = 1000; // Milliseconds. After so long, Stop ends a question rather than wait for it.
const BLINK = 400; // Milliseconds. For so long, the last answer may stand while the next is on its way.
const FRAME = 60; // Milliseconds. Batches come no faster, so that one can watch them pile up.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const inputs = (form) => all("[name]", form);
const controls = (slot) => all("[data-set], [data-point]", slot);
const startOf = (input) => input.defaultValue ?? input.querySelector("[selected]").value;
const fieldsOf = (form) => Object.fromEntries(inputs(form).map((input) => [input.name, input.value]));
const nameOf = (form) => form.getAttribute("name");

const quick = new Python();
const slow = new Python();
let form = null; // The one on show.
let question = null; // The latest one.
let board = null;
let address = null; // As it was last read or written.
let addressTimer = null;
let waitingTimer = null;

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
  expectAnswer();
  if (!question.python.isBusy) pursue(question);
}

async function pursue(asked) {
  asked.since = performance.now();
  const answer = await asked.python.ask(nameOf(asked.form), asked.fields);
  if (asked !== question) {
    // During a drag, an earlier answer is better than none.
    if (asked.python === question.python && !answer.error) {
      show(asked.form, answer);
      expectAnswer();
    }
    if (!question.since && !question.python.isBusy) pursue(question);
    return;
  }
  clearTimeout(waitingTimer);
  show(asked.form, answer);
  board = answer.board;
  if (asked.form.dataset.slowIf) slow.prepare(); // It starts while the reader types.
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
  clearTimeout(waitingTimer);
  show(stopped, { error: "Stopped." });
  stopped.ariaBusy = "false";
}

function expectAnswer() {
  clearTimeout(waitingTimer);
  waitingTimer = setTimeout(showWaiting, BLINK);
}

// The last answer fades, or an old "Proved" would stand beside a new statement.
function showWaiting() {
  showError(form, "");
  form.classList.add("waiting");
  const says = form.querySelector("[data-slot=says]");
  if (says.shown || question.python === slow) says.textContent = says.shown = "Working…";
}

function showError(form, error) {
  const alert = form.querySelector(".error");
  alert.hidden = !error;
  alert.textContent = error;
  form.classList.toggle("failed", Boolean(error));
}

function show(form, { html, python, error = "" }) {
  form.classList.remove("waiting");
  showError(form, error);
  if (error) return;
  const focused = document.activeElement;
  for (const slot of all("[data-slot]", form)) {
    if (slot.shown === html[slot.dataset.slot]) continue;
    const place = controls(slot).indexOf(focused);
    slot.innerHTML = slot.shown = html[slot.dataset.slot];
    controls(slot)[place]?.focus({ preventScroll: true });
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
  if (location.hash !== address) return; // A new one is about to be read.
  history.replaceState(null, "", `#${nameOf(form)}?${new URLSearchParams(fieldsOf(form))}`);
  address = location.hash;
}

function readAddress() {
  address = location.hash;
  const [, name, query] = address.match(/^#?([^?]*)(\?.*)?/);
  form = [...document.forms].find((each) => nameOf(each) === name) ?? document.forms[0];
  for (const each of document.forms) each.hidden = each !== form;
  for (const link of all("[data-tools]")) {
    link.ariaCurrent = link.dataset.tools.split(" ").includes(nameOf(form)) ? "page" : null;
  }
  const starts = Object.fromEntries(inputs(form).map((input) => [input.name, startOf(input)]));
  board = null;
  change(query ? { ...starts, ...Object.fromEntries(new URLSearchParams(query)) } : {});
}

function activate(target) {
  const settings = target.closest("[data-set]")?.dataset.set;
  if (!settings) return;
  board = null;
  change(Object.fromEntries(new URLSearchParams(settings.replaceAll(" ", "&"))));
}

document.addEventListener("input", () => {
  for (const hidden of all("input[hidden]", form)) hidden.value = startOf(hidden);
  board = null;
  ask();
});
document.addEventListener("click", ({ target }) => {
  if (target.matches(".stop")) stop();
  else if (target.matches("nav a")) writeAddress(); // Back must find the very last edit.
  else activate(target);
});
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input") && form.dataset.slowIf) {
    change({ [form.dataset.slowIf]: "yes" });
  } else if (["Enter", " "].includes(event.key) && event.target.matches("svg [data-set]")) {
    event.preventDefault();
    activate(event.target);
  }
});
addEventListener("hashchange", readAddress);
document.querySelector("#loading").remove();
makeEditable(document.forms.points.querySelector(".picture"), () => board, change);
readAddress();
