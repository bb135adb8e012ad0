// A link to a topic opens it.
addEventListener("hashchange", () => document.querySelector(".topic:target")?.setAttribute("open", ""));

const map = document.querySelector(".map");
if (map) {
  const dots = [...map.querySelectorAll("circle")];
  const lit = () => dots.filter((dot) => !dot.classList.contains("dimmed"));
  let chosen = null;

  const choose = (dot) => {
    if (!dot || dot === chosen) return;
    chosen?.classList.remove("chosen");
    chosen = dot;
    dot.classList.add("chosen");
    document.querySelector("#chosen .small").textContent = dot.dataset.about;
    document.querySelector("#chosen .text").textContent = dot.dataset.text;
  };

  const chooseNearest = (event) => {
    const toMap = map.querySelector("svg").getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toMap);
    const distance = (dot) => Math.hypot(dot.cx.baseVal.value - x, dot.cy.baseVal.value - y);
    choose(lit().sort((a, b) => distance(a) - distance(b))[0]);
  };
  map.addEventListener("pointermove", chooseNearest);
  map.addEventListener("click", chooseNearest);
  map.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const shown = lit().sort((a, b) => a.cx.baseVal.value - b.cx.baseVal.value);
    if (step) choose(shown.at((shown.indexOf(chosen) + step) % shown.length));
  });

  document.querySelector("#map select").addEventListener("change", (event) => {
    const [kind, number] = event.target.value.split(" ");
    for (const dot of dots) dot.classList.toggle("dimmed", kind !== "" && dot.dataset[kind] !== number);
  });

  // A word that would cover an earlier one is left out.
  new ResizeObserver(() => {
    const placed = [];
    for (const word of map.querySelectorAll("span")) {
      const a = word.getBoundingClientRect();
      const covers = placed.some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
      word.style.visibility = covers ? "hidden" : "";
      if (!covers) placed.push(a);
    }
  }).observe(map);
}
