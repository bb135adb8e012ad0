
for (const tally of document.querySelectorAll(".tally")) {
  for (const button of tally.children) {
    button.addEventListener("click", () => {
      const only = button.getAttribute("aria-pressed") === "false";
      for (const other of tally.children) other.setAttribute("aria-pressed", only && other === button);
      for (const claim of tally.closest("section").querySelectorAll(".claim")) {
        claim.classList.toggle("filtered", only && !claim.classList.contains(button.dataset.verdict));
      }
    });
  }
}
