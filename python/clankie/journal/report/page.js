// Only a page of turns is laid out at a time, so that a long run stays quick.
const PAGE = 200;
const [search, kind, count, more] = ["search", "kind", "count", "more"].map((id) =>
  document.getElementById(id),
);
const rows = [...document.getElementById("turns").children];
let texts;
let shown = rows.slice(0, PAGE);
let matches = rows;
let first = 0;

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function show(start, length) {
  for (const row of shown) row.hidden = true;
  first = start;
  shown = matches.slice(start, start + length);
  for (const row of shown) row.hidden = false;
  const [all, some] = [rows, matches].map((list) => list.length.toLocaleString("en"));
  count.value = `${matches === rows ? all : `${some} of ${all}`} turns`;
  more.hidden = start + length >= matches.length;
}

function filter() {
  const wanted = folded(search.value.trim());
  if (wanted) texts ??= rows.map((row) => folded(row.textContent));
  const fits = (row, index) =>
    row.dataset.kind.includes(kind.value) && (!wanted || texts[index].includes(wanted));
  matches = wanted || kind.value ? rows.filter(fits) : rows;
  show(0, PAGE);
}

function reveal(hash) {
  const row = document.getElementById(hash.slice(1));
  if (!row?.dataset.kind || !row.hidden) return;
  search.value = kind.value = "";
  matches = rows;
  show(Math.max(rows.indexOf(row) - PAGE / 2, 0), PAGE);
  row.scrollIntoView();
}

search.addEventListener("input", filter);
kind.addEventListener("input", filter);
more.addEventListener("click", () => show(first, shown.length + PAGE));
addEventListener("click", (event) => reveal(event.target.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
filter();
reveal(location.hash);
