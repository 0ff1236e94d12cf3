// Shows and hides what sodesk has written into the page. Without it, every step is shown, one below another.
"use strict";
document.documentElement.classList.add("scripted");

function showOnly(parts, index) {
  [...parts].forEach((part, i) => { part.hidden = i !== index; });
}

// Reads 35%, $1,200, -$4.5 m, 12k and 0,35. Anything else is NaN.
function typedNumber(text) {
  const exponents = { "": "", "%": "e-2", k: "e3", m: "e6", bn: "e9", tn: "e12" };
  const bare = text.toLowerCase().replace(/[\p{Sc}\s]/gu, "").replace("−", "-");
  const [, digits, scale] = bare.match(/^([-+]?[\d.,]+(?:e[-+]?\d+)?)(%|k|m|bn|tn|)$/) ?? [];
  const isGrouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  return Number(digits?.replaceAll(",", isGrouped ? "" : ".") + exponents[scale]);
}

for (const slider of document.querySelectorAll(".slider input")) {
  const section = slider.closest("section");
  const follow = () => {
    for (const set of section.querySelectorAll(".frames")) showOnly(set.children, slider.valueAsNumber);
    const shown = (kind) => section.querySelector(`${kind} > :not([hidden])`).textContent;
    const isCovered = section.classList.contains("asks") && !section.classList.contains("prediction");
    slider.setAttribute("aria-valuetext", shown(".reading") + (isCovered ? "" : `. ${shown(".verdict")}`));
  };
  slider.addEventListener("input", follow);
  slider.addEventListener("focus", follow);
}

function playLesson(steps) {
  const [back, next, count, dashes] = ["back", "next", "count", "dashes"].map((id) => document.getElementById(id));
  const hasQuestion = (index) => steps[index].querySelector(".asking") !== null;
  let at = 0;
  let asks = false;

  // `chosen` is -1 for a question that is passed over.
  function show(index, wantsToAsk, chosen = -1) {
    const step = steps[index];
    at = index;
    asks = wantsToAsk && hasQuestion(index);
    const slider = step.classList.contains("measured") && step.querySelector(".slider input");
    if (slider) {  // the answer is that of the step's own data
      slider.value = slider.defaultValue;
      slider.dispatchEvent(new Event("input"));
    }
    const lender = asks && step.classList.contains("prediction") ? steps[index - 1] : null;
    steps.forEach((each, i) => {
      each.classList.toggle("present", each === step);
      each.classList.toggle("asks", each === step && asks);
      each.classList.toggle("lends", each === lender);
      dashes.children[i].classList.toggle("reached", i <= index);
    });
    const told = step.querySelectorAll(".told");
    showOnly(told, chosen < 0 ? told.length - 1 : chosen);
    count.textContent = `${index + 1} of ${steps.length}`;
    next.textContent = asks ? "Reveal" : "Next";
    next.disabled = !asks && index + 1 === steps.length;
    back.disabled = index === 0 && asks === hasQuestion(index);
    history.replaceState(null, "", `#${index + 1}`);
    step.querySelector(".story").focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  back.addEventListener("click", () => (hasQuestion(at) && !asks ? show(at, true) : show(at - 1, false)));
  next.addEventListener("click", () => (asks ? show(at, false) : show(at + 1, true)));
  steps.forEach((step, index) => {
    step.querySelector(".entry input")?.addEventListener("input", ({ target }) => {
      const isNumber = !Number.isNaN(typedNumber(target.value));
      target.setCustomValidity(isNumber ? "" : "Type a number, such as 0.35, 35% or $1,200.");
    });
    step.querySelector(".entry")?.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = typedNumber(event.target[0].value);
      const ranges = JSON.parse(event.target.dataset.right);
      const isRight = ranges?.some(([low, high]) => low <= typed && typed <= high);
      show(index, false, ranges ? (isRight ? 0 : 1) : -1);
      event.target.reset();
    });
    step.querySelectorAll(".choice").forEach((choice, chosen) => {
      choice.addEventListener("click", () => show(index, false, chosen));
    });
  });
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const usesArrows = event.target.matches("input, .drawing, .table");
    const buttons = { PageUp: back, PageDown: next, ...(usesArrows ? {} : { ArrowLeft: back, ArrowRight: next }) };
    const choices = asks ? [...steps[at].querySelectorAll(".choice")] : [];
    const button = buttons[event.key] ?? choices.find((each) => each.firstChild.textContent === event.key.toUpperCase());
    if (button) {
      event.preventDefault();
      button.click();
    }
  });
  const wanted = Number(location.hash.slice(1)) - 1;
  show(steps[wanted] ? wanted : 0, true);
}

const steps = [...document.querySelectorAll(".step")];
if (steps.length) playLesson(steps);
