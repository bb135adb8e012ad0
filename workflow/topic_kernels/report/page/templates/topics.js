const explorer = document.querySelector("#explorer");
const { documents, names } = JSON.parse(explorer.querySelector("script").textContent);
const [search, menu, map, matches, pages, chosen] =
  ["input", "select", ".map", ".matches", ".pages", "#chosen"].map((part) => explorer.querySelector(part));
const [about, topicLink, text] = ["span", "a", ".text"].map((part) => chosen.querySelector(part));
const [PAGE, HINT] = [50, about.textContent];
// The documents that are on the map come first, in the order of its dots.
explorer.querySelectorAll("circle").forEach((dot, place) => { documents[place].dot = dot; });
const mapped = documents.filter((one) => one.dot);
let [found, lit, shown, held, sought, first] = [[], mapped, null, null, [], 0];

// Without case and accents. Every letter keeps its place, so that hits can be marked in the text.
const STROKED = { ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", "’": "'" };
function folded(words) {
  return words.replace(/[\u00c0-\u052f\u1e00-\u1fff’]/g, (letter) => {
    const bare = letter.normalize("NFD")[0].toLowerCase();
    return STROKED[bare] ?? bare;
  }).toLowerCase();
}

// A whole word or phrase. Scripts without spaces, such as Chinese and Thai, have no word's edge.
const UNSPACED = "\\u0e00-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff";
function pattern(term) {
  const letter = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
  const edge = `(?:(?<!${letter})|(?!${letter}))`;
  const words = term.trim().split(/\s+/).map((word) =>
    word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/(?<=.)\\\*$/, `${letter}*`));
  return new RegExp(edge + words.join("[^\\p{L}\\p{N}]+") + edge, "gv");
}

// The start and the end of each hit, in order.
function hits(one) {
  const all = sought.flatMap((term) => [...one.folded.matchAll(term)]);
  return all.map((hit) => [hit.index, hit.index + hit[0].length]).sort((a, b) => a[0] - b[0]);
}

function marked(one, from = 0, to = one.text.length) {
  const parts = [];
  for (const [start, end] of hits(one)) {
    if (start < from || end > to) continue;
    const mark = Object.assign(document.createElement("mark"), { textContent: one.text.slice(start, end) });
    parts.push(one.text.slice(from, start), mark);
    from = end;
  }
  return [...parts, one.text.slice(from, to)];
}

function show(one) {
  shown?.dot?.classList.remove("chosen");
  shown = one;
  topicLink.hidden = !one;
  text.replaceChildren(...(one ? marked(one) : []));
  about.textContent = found.length ? HINT : "No document matches.";
  if (!one) return;
  one.dot?.classList.add("chosen");
  one.dot?.parentNode.append(one.dot); // so that no other dot covers it
  about.textContent = `Document ${one.id}${one.label && `, labelled ${one.label},`} is ${one.share}%`;
  Object.assign(topicLink, { href: `#topic-${one.topic}`, textContent: `topic ${one.topic} (${names[one.topic]})` });
  text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - text.clientHeight / 3;
}

function hold(one) {
  held = one;
  if (one) show(one);
  if (one) chosen.scrollIntoView({ block: "nearest", behavior: "instant" });
}

function listed(one) {
  const from = Math.max(0, (hits(one)[0]?.[0] ?? 0) - 15);
  const button = Object.assign(document.createElement("button"), { dir: "auto" });
  button.append(`${one.id}: ${from ? "…" : ""}`, ...marked(one, from, from + 120));
  button.addEventListener("click", () => hold(one));
  const item = document.createElement("li");
  item.append(button);
  return item;
}

function list(start) {
  first = start;
  const isListed = !map || sought.length > 0 || menu.value !== "";
  const last = Math.min(first + PAGE, found.length);
  const part = found.length > PAGE ? ` These are ${first + 1} to ${last}.` : "";
  explorer.querySelector("#found").textContent = isListed ? `Documents found: ${found.length}.${part}` : "";
  matches.replaceChildren(...(isListed ? found.slice(first, last).map(listed) : []));
  matches.scrollTop = 0;
  pages.hidden = !(isListed && part);
  [pages.children[0].disabled, pages.children[1].disabled] = [first === 0, last === found.length];
}

function filter() {
  const [kind, number] = menu.value.split(" ");
  const terms = folded(search.value.normalize()).replace(/[“”„]/g, '"').matchAll(/"([^"]*)"?|[^\s"]+/g);
  sought = [...terms].map((term) => term[1] ?? term[0]).filter((term) => term.trim()).map(pattern);
  const isNamed = (one) => one.id === search.value.trim();
  const hasTerms = (one) => sought.every((term) => (one.folded ??= folded(one.text)).search(term) >= 0);
  found = documents.filter((one) => (!kind || [one[kind]].flat().includes(Number(number))) && (hasTerms(one) || isNamed(one)));
  found.sort((a, b) => isNamed(b) - isNamed(a) || b.share - a.share);
  lit = found.filter((one) => one.dot);
  for (const one of mapped) one.dot.classList.add("dimmed");
  for (const one of lit) one.dot.classList.remove("dimmed");
  list(0);
  held = kind || sought.length ? found[0] : null;
  show(held);
}

search.addEventListener("input", filter);
menu.addEventListener("change", filter);
pages.addEventListener("click", ({ target }) => target.value && list(first + PAGE * target.value));
filter();
for (const link of document.querySelectorAll("a[href='#explorer']")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    [search.value, menu.value] = ["", link.dataset.show ?? ""];
    filter();
    explorer.scrollIntoView({ behavior: "instant" });
    hold(documents[link.dataset.document] ?? held);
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
  map.addEventListener("pointermove", (event) => held || nearest(event) === shown || show(nearest(event)));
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
