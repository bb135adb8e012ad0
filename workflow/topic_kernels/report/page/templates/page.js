"use strict";

// An enlarged figure lies over the page, so that it stays in view and nothing else moves.
for (const button of document.querySelectorAll(".enlarge")) {
  const picture = button.closest("figure").querySelector(".picture");
  const enlarge = () => {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    dialog.innerHTML = "<button autofocus>Close</button>";
    dialog.append(picture.cloneNode(true));
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    dialog.showModal();
  };
  button.addEventListener("click", enlarge);
  picture.addEventListener("click", enlarge);
}

// A page that is opened from a file may be refused the clipboard, so the text is selected too.
for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    navigator.clipboard?.writeText(command.textContent).then(() => { button.textContent = "Copied"; }, () => {});
  });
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
  if (!target?.closest("details:not([open])")) return;
  for (let fold; (fold = target.closest("details:not([open])")); ) fold.open = true;
  target.scrollIntoView();
}
addEventListener("click", ({ target }) => unfold(target.closest("a[href^='#']")?.hash ?? ""));
addEventListener("hashchange", () => unfold(location.hash));
unfold(location.hash);

// Paper cannot be unfolded, so everything but the run's raw records is opened for it.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".folded:not([open], .record)");
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
