// Only a page of turns is laid out at a time, and the later ones stay packed until they are wanted.
const PAGE = 200;
const IDS = ["search", "kind", "count", "more", "turns", "packed"];
const [search, kind, count, more, list, packed] = IDS.map((id) => document.getElementById(id));
const total = Number(packed.dataset.turns);
let rows = [...list.children];
let texts;
let unpacking;
// Null while no filter is set.
let matches = null;
let first = 0;

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

async function unpack() {
  const bytes = Uint8Array.from(atob(packed.content.textContent), (byte) => byte.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  // Rows like those in the page, with all their text escaped.
  packed.innerHTML = await new Response(stream).text();
  rows = [...rows, ...packed.content.children];
}

const everyRow = () => (unpacking ??= unpack());

function show(start, length) {
  first = start;
  const page = document.createDocumentFragment();
  for (const row of (matches ?? rows).slice(start, start + length)) {
    page.append(Object.assign(row, { hidden: false }));
  }
  list.replaceChildren(page);
  const found = matches?.length ?? total;
  const [all, some] = [total, found].map((number) => number.toLocaleString("en"));
  count.value = `${matches ? `${some} of ${all}` : all} turns`;
  more.hidden = start + length >= found;
}

async function filter() {
  if (search.value || kind.value) await everyRow();
  const wanted = folded(search.value.trim());
  if (wanted) texts ??= rows.map((row) => folded(row.textContent));
  const fits = (row, index) =>
    row.dataset.kind.includes(kind.value) && (!wanted || texts[index].includes(wanted));
  matches = wanted || kind.value ? rows.filter(fits) : null;
  show(0, PAGE);
}

async function reveal(hash) {
  const id = hash.slice(1);
  if (!id.startsWith("turn-") || document.getElementById(id)) return;
  await everyRow();
  const index = rows.findIndex((row) => row.id === id);
  if (index < 0) return;
  search.value = kind.value = "";
  matches = null;
  show(Math.max(index - PAGE / 2, 0), PAGE);
  list.querySelector(".sought")?.classList.remove("sought");
  rows[index].classList.add("sought");
  rows[index].scrollIntoView();
}

search.addEventListener("input", filter);
kind.addEventListener("input", filter);
more.addEventListener("click", async () => {
  await everyRow();
  show(first, list.children.length + PAGE);
});
addEventListener("click", (event) => reveal(event.target.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
await filter();
reveal(location.hash);
