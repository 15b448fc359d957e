"use strict";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function menu(label, choices, chosen) {
  const select = element("select", {}, ...choices.map((choice) => new Option(choice, choice)));
  select.setAttribute("aria-label", label);
  select.value = chosen;
  return select;
}

// Replaces a list of links to pictures by two of them, one over the other, with a divider to drag.
function makeSlider(list) {
  const links = [...list.querySelectorAll("a")];
  const distinct = (key) => [...new Set(links.map((link) => link.dataset[key]))];
  const variants = distinct("variant");
  const views = distinct("view");
  // With one variant, the sides show two of its views instead.
  const [sideKey, sides, sharedKey, shared] =
    variants.length > 1 ? ["variant", variants, "view", views] : ["view", views, "variant", variants];
  if (sides.length < 2) return;

  const menus = [menu("Left side", sides, sides[0]), menu("Right side", sides, sides[1])];
  const both = menu("Both sides", shared, shared[0]);
  const images = menus.map(() => element("img", { loading: "lazy" }));
  const range = element("input", { type: "range", min: 0, max: 100, step: 0.5, value: 50 });
  range.setAttribute("aria-label", "Divider");
  const stage = element("div", { className: "stage" }, ...images, range);
  const controls = element("div", { className: "controls" }, menus[0], both, menus[1]);

  function show() {
    menus.forEach((side, index) => {
      const link = links.find((each) => each.dataset[sideKey] === side.value && each.dataset[sharedKey] === both.value);
      images[index].src = link ? link.href : "";
      images[index].alt = link ? link.textContent : "No such picture";
    });
  }
  controls.addEventListener("change", show);
  range.addEventListener("input", () => stage.style.setProperty("--split", `${range.value}%`));
  show();
  list.replaceChildren(element("h3", {}, "Side by side"), element("div", {}, controls, stage));
}

document.querySelectorAll(".slider").forEach(makeSlider);
document.querySelectorAll("nav a").forEach((link) =>
  link.addEventListener("click", () => (document.querySelector(link.hash).open = true)),
);
