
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
