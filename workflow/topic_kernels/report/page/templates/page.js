"use strict";

for (const button of document.querySelectorAll(".enlarge")) {
  const picture = button.closest("figure").querySelector(".picture");
  const toggle = () => {
    const enlarged = picture.classList.toggle("enlarged");
    button.setAttribute("aria-pressed", enlarged);
    picture.tabIndex = enlarged ? 0 : -1; // so that the arrow keys can move it
  };
  button.addEventListener("click", toggle);
  picture.addEventListener("click", toggle);
}

// A number that has slid partly under the pinned column is hidden whole, or 115 would read as 15.
function hideCoveredNumbers(box) {
  const edge = box.querySelector("thead tr:last-child th").getBoundingClientRect().right;
  const cells = [...box.querySelectorAll("td.number")];
  const text = document.createRange();
  const covered = cells.map((cell) => {
    text.selectNodeContents(cell);
    return box.scrollLeft > 0 && text.getBoundingClientRect().left < edge;
  });
  cells.forEach((cell, index) => cell.classList.toggle("covered", covered[index]));
}

const resized = new ResizeObserver((changes) => requestAnimationFrame(() => {
  for (const { target: box } of changes) {
    box.classList.toggle("fits", box.querySelector("table").offsetWidth <= box.offsetWidth);
  }
}));
for (const box of document.querySelectorAll(".scroll")) {
  resized.observe(box);
  box.addEventListener("scroll", () => hideCoveredNumbers(box));
}

// The contents mark the section that crosses a line near the top of the window.
const contents = document.querySelector("nav");
contents.addEventListener("click", () => contents.togglePopover(false));
for (const link of contents.querySelectorAll("a")) {
  new IntersectionObserver((changes) => {
    if (changes.at(-1).isIntersecting) link.setAttribute("aria-current", "location");
    else link.removeAttribute("aria-current");
  }, { rootMargin: "-25% 0px -75% 0px" }).observe(document.getElementById(link.hash.slice(1)));
}

// What is folded away is printed open, except for the long records.
let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint = document.querySelectorAll("details:not([open], .record)");
  for (const details of openedToPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedToPrint) details.open = false;
});
