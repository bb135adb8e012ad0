"use strict";

const tallies = document.querySelectorAll(".tally button");
for (const button of tallies) {
  button.addEventListener("click", () => {
    const only = button.getAttribute("aria-pressed") === "false";
    for (const other of tallies) other.setAttribute("aria-pressed", only && other === button);
    for (const claim of document.querySelectorAll(".claim")) {
      claim.hidden = only && !claim.classList.contains(button.dataset.verdict);
    }
  });
}

for (const picture of document.querySelectorAll(".picture")) {
  picture.addEventListener("click", () => picture.classList.toggle("enlarged"));
}

// The contents mark the section that crosses a line near the top of the window.
const reading = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    const link = document.querySelector(`nav a[href="#${target.id}"]`);
    if (isIntersecting) link.setAttribute("aria-current", "location");
    else link.removeAttribute("aria-current");
  }
}, { rootMargin: "-25% 0px -75% 0px" });
document.querySelectorAll("section").forEach((section) => reading.observe(section));
