const explorer = document.querySelector("#explorer");
const { documents, names } = JSON.parse(explorer.querySelector("script").textContent);
const [search, menu, map, matches] =
  ["input", "select", ".map", ".matches"].map((part) => explorer.querySelector(part));
const MOST_LISTED = 50;
// The documents that are on the map come first, in the order of its dots.
explorer.querySelectorAll("circle").forEach((dot, place) => { documents[place].dot = dot; });
const mapped = documents.filter((one) => one.dot);
let [lit, shown, held] = [mapped, null, null];

function show(one) {
  if (!one || one === shown) return;
  shown?.dot?.classList.remove("chosen");
  shown = one;
  one.dot?.classList.add("chosen");
  const [about, link, text] = ["span", "a", ".text"].map((part) => explorer.querySelector(`#chosen ${part}`));
  about.textContent = `Document ${one.id}${one.label && `, labelled ${one.label},`} is ${one.share}%`;
  Object.assign(link, { hidden: false, href: `#topic-${one.topic}` });
  link.textContent = `topic ${one.topic} (${names[one.topic]})`;
  Object.assign(text, { textContent: one.text, scrollTop: 0 });
}

function hold(one) {
  held = one;
  show(one);
}

function listed(one) {
  const button = document.createElement("button");
  Object.assign(button, { textContent: `${one.id}: ${one.text.slice(0, 120)}`, dir: "auto" });
  button.addEventListener("click", () => hold(one));
  const item = document.createElement("li");
  item.append(button);
  return item;
}

function filter() {
  const [kind, number] = menu.value.split(" ");
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (one) => {
    one.searched ??= `${one.id} ${one.text}`.toLowerCase();
    return words.every((word) => one.searched.includes(word));
  };
  const isAll = !kind && !words.length;
  const found = documents.filter((one) => (!kind || one[kind] === Number(number)) && hasWords(one));
  const isSought = (one) => one.id === search.value.trim();
  found.sort((a, b) => isSought(b) - isSought(a) || b.share - a.share);
  lit = found.filter((one) => one.dot);
  for (const one of mapped) one.dot.classList.add("dimmed");
  for (const one of lit) one.dot.classList.remove("dimmed");
  const more = found.length > MOST_LISTED ? ` The first ${MOST_LISTED} are listed.` : "";
  explorer.querySelector("#found").textContent = isAll ? "" : `Documents found: ${found.length}.${more}`;
  matches.replaceChildren(...found.slice(0, isAll && map ? 0 : MOST_LISTED).map(listed));
  hold(isAll ? null : found[0]);
}

search.addEventListener("input", filter);
menu.addEventListener("change", filter);
filter();
for (const link of document.querySelectorAll("a[href='#explorer']")) {
  link.addEventListener("click", () => {
    [search.value, menu.value] = ["", link.dataset.show ?? ""];
    filter();
    if (link.dataset.document) hold(documents[link.dataset.document]);
  });
}

if (map) {
  const across = (one) => one.dot.cx.baseVal.value;
  const nearest = (event) => {
    const toMap = map.querySelector("svg").getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toMap);
    const distance = (one) => Math.hypot(across(one) - x, one.dot.cy.baseVal.value - y);
    return lit.reduce((a, b) => (distance(b) < distance(a) ? b : a), lit[0]);
  };
  map.addEventListener("pointermove", (event) => held || show(nearest(event)));
  map.addEventListener("click", (event) => hold(nearest(event) === held ? null : nearest(event)));
  map.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    lit.sort((a, b) => across(a) - across(b));
    if (step) hold(lit.at((lit.indexOf(shown) + step) % lit.length));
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
