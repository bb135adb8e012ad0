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

// A table that scrolls in its box says how much of it is still out of sight.
function sayWhatIsHidden(box) {
  const { bottom } = box.getBoundingClientRect();
  const rows = [...box.querySelectorAll("tbody tr:not(.band)")];
  const below = rows.filter((row) => row.getBoundingClientRect().bottom > bottom + 1).length;
  const beside = box.scrollWidth - box.clientWidth - box.scrollLeft > 8; // more than a cell's padding
  const cues = [below && `↓ ${below} more ${below > 1 ? "rows" : "row"}`, beside && "→ more columns"];
  box.nextElementSibling.textContent = cues.filter(Boolean).join("\u2003");
}

const resized = new ResizeObserver((changes) => requestAnimationFrame(() => {
  for (const { target: box } of changes) {
    box.classList.toggle("fits", box.querySelector("table").offsetWidth <= box.offsetWidth);
    sayWhatIsHidden(box);
  }
}));
for (const box of document.querySelectorAll(".scroll")) {
  box.insertAdjacentHTML("afterend", '<p class="more on-screen" aria-hidden="true"></p>');
  resized.observe(box);
  box.addEventListener("scroll", () => {
    hideCoveredNumbers(box);
    sayWhatIsHidden(box);
  });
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

// A link opens whatever its target is folded in.
function unfold(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  const fold = target?.closest("details:not([open])");
  if (!fold) return;
  fold.open = true;
  target.scrollIntoView();
}
addEventListener("click", ({ target }) => unfold(target.closest("a[href^='#']")?.hash ?? ""));
addEventListener("hashchange", () => unfold(location.hash));
unfold(location.hash);
