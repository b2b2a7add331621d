// Nothing here knows any mathematics: Python computed every view, and this only looks them up.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function explore(form, { pieces, views }) {
  const names = [...new Set(all("input", form).map((input) => input.name))];
  const property = (name) => (form.elements[name].type === "checkbox" ? "checked" : "value");
  const position = (name) => Number(form.elements[name][property(name)]);
  const move = (name, to) => (form.elements[name][property(name)] = Number(to));
  const atEnd = (name) => position(name) === Number(form.elements[name].max);
  const shownText = (name) => form.elements[name].ariaValueText ?? form.elements[name][position(name)].dataset.text;
  const playButton = form.querySelector("[data-plays]");
  const sentence = form.querySelector("[aria-live]");
  let timer = null;

  function show() {
    const view = views[names.map(position).join()];
    for (const slot of all("[data-slot]", form)) {
      slot.innerHTML = view[slot.dataset.slot].map((number) => pieces[number]).join("");
    }
    for (const shown of all("[data-shows]", form)) {
      const slider = form.elements[shown.dataset.shows];
      slider.ariaValueText = shown.textContent = slider.dataset.texts.split("|")[slider.value];
    }
    for (const button of all("[data-steps]", form)) {
      const { steps } = button.dataset;
      button.ariaDisabled = String(button.value > 0 ? atEnd(steps) : position(steps) === 0);
    }
    for (const link of all("[data-address]", form)) {
      link.href = link.dataset.address.replace(/{(\w+)}/g, (_, name) => shownText(name).replaceAll(",", ""));
    }
  }

  // Nothing plays until the reader asks. From the last frame, it starts again.
  function play(name) {
    function nextFrame() {
      move(name, atEnd(name) ? 0 : position(name) + 1);
      if (atEnd(name)) pause();
      show();
    }
    timer = setInterval(nextFrame, Number(playButton.value));
    playButton.textContent = "Pause";
    sentence.ariaLive = "off"; // A screen reader could not keep up.
    nextFrame();
  }

  function pause() {
    if (timer === null) return;
    clearInterval(timer);
    timer = null;
    playButton.textContent = "Play";
    sentence.ariaLive = "polite";
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name === playButton?.dataset.plays) pause();
    show();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", ({ target }) => {
    const { set, steps, plays } = target.dataset;
    if (plays) return timer === null ? play(plays) : pause();
    if (!set && !steps) return;
    pause();
    if (set) set.split(" ").forEach((setting) => move(...setting.split("=")));
    if (steps) move(steps, position(steps) + Number(target.value));
    show();
  });
  new IntersectionObserver((entries) => entries.at(-1).isIntersecting || pause()).observe(form);
  form.querySelector("fieldset").disabled = false;
  show();
}

const viewTables = JSON.parse(document.querySelector("#view_tables").textContent);
for (const form of all("[data-explorable]")) explore(form, viewTables[form.dataset.explorable]);
