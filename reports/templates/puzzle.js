// Lets the reader answer a puzzle, and step through a series. Without it, the page still has its content.
"use strict";

// What is said before and after the name of the reader's move, by its standing.
const REPLIES = {
  best: ["Right: ", " is the best move."],
  better: ["Right: ", " is the better move."],
  close: ["Good: ", " is as good as the best, or very nearly."],
  worse: ["No: ", " is clearly worse."],
  dropped: ["No: ", " is not among the best moves."],
};
const FINGER = 24; // pixels from a dot of the chart, within which a tap is meant for a dot

const all = (within, selector) => [...within.querySelectorAll(selector)];

/** Return what is said of the move in one row of a ranking, with its reasons. */
function replyTo(row) {
  if (!row) return ["That move was not priced."];
  const [before, after] = REPLIES[row.classList[0]];
  const [move, ...reasons] = all(row, ".move, ul").map((part) => part.cloneNode(true));
  return [before, move, after, ...reasons];
}

const reasonsIn = (row) => row?.querySelector("ul")?.textContent;

/** Show the answer to a puzzle, and reply to the move that the reader tapped. */
function answer(puzzle, tap) {
  const rows = all(puzzle, ".ranking > li");
  const chosen = rows.find((row) => row.dataset.tap === tap);
  for (const button of all(puzzle, "button")) button.classList.toggle("chosen", button.value === tap);
  for (const row of rows) {
    row.classList.toggle("chosen", row === chosen);
    const repeatsTheReply = reasonsIn(row) === reasonsIn(chosen);
    row.querySelector("details")?.toggleAttribute("open", row.matches(".compared") && !repeatsTheReply);
  }
  const reply = puzzle.querySelector(".reply");
  reply.className = `reply ${chosen?.classList[0] ?? ""}`;
  reply.replaceChildren(...replyTo(chosen));
  puzzle.querySelector(".answer").open = true;
  reply.scrollIntoView({ block: "nearest" });
}

const puzzlesOf = (series) => all(series, ".puzzle");
const currentOf = (series) => series.querySelector(".puzzle.current");

/** Return the puzzle to which one of a series' buttons leads, if there is any. */
function destination(series, way) {
  const puzzles = puzzlesOf(series);
  const place = puzzles.indexOf(currentOf(series));
  if (way === "back") return puzzles[place - 1];
  const later = puzzles.slice(place + 1);
  return way === "next" ? later[0] : later.find((puzzle) => puzzle.matches(".blunder, .slip"));
}

/** Make a puzzle the one that its series shows. */
function show(series, puzzle) {
  const hadFocus = currentOf(series)?.contains(document.activeElement);
  currentOf(series)?.classList.remove("current");
  puzzle.classList.add("current");
  if (hadFocus) puzzle.focus({ preventScroll: true });

  const puzzles = puzzlesOf(series);
  const place = puzzles.indexOf(puzzle);
  series.querySelector("output").value = `${place + 1} of ${puzzles.length}`;
  for (const button of all(series, "[data-go]")) button.ariaDisabled = !destination(series, button.dataset.go);
  const chart = series.querySelector(".chances");
  chart?.querySelector(".cursor").setAttribute("x", `${place * chart.dataset.stride}%`);
}

/** Show a puzzle, and scroll as little as will bring its table into sight. */
function go(series, puzzle) {
  if (!puzzle) return;
  show(series, puzzle);
  puzzle.querySelector(".question").scrollIntoView({ block: "nearest" });
  puzzle.querySelector("h3").scrollIntoView({ block: "nearest" });
}

/** Return the puzzle of the dot that is nearest to a tap, or else the one at that point of the game. */
function tappedIn(chart, series, tap) {
  const distance = (dot) => {
    const box = dot.getBoundingClientRect();
    return Math.hypot(box.x + box.width / 2 - tap.clientX, box.y + box.height / 2 - tap.clientY);
  };
  const puzzles = puzzlesOf(series);
  const [dot] = all(chart, "[data-step]").sort((one, other) => distance(one) - distance(other));
  if (dot && distance(dot) <= FINGER) return puzzles[dot.dataset.step];
  const box = chart.querySelector("svg").getBoundingClientRect();
  const place = Math.round((100 * (tap.clientX - box.x)) / box.width / chart.dataset.stride);
  return puzzles[Math.min(Math.max(place, 0), puzzles.length - 1)];
}

/** Add the puzzles that a long page holds as compressed HTML, each in its place. */
async function unpack(list) {
  const bytes = Uint8Array.from(atob(list.dataset.packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  list.insertAdjacentHTML("beforeend", await new Response(stream).text());
  list.append(...puzzlesOf(list).sort((one, other) => one.dataset.step - other.dataset.step));
}

async function begin(series) {
  const list = series.querySelector(".puzzles");
  if (list.dataset.packed) await unpack(list);
  const puzzles = puzzlesOf(series);
  const linked = puzzles.find((puzzle) => `#${puzzle.id}` === location.hash);
  series.classList.toggle("stepping", puzzles.length > 1);
  show(series, linked ?? puzzles[0]);
  if (linked) go(series, linked);
}

for (const series of all(document, ".series")) {
  const fold = series.closest("details:not([open])");
  if (fold) fold.addEventListener("toggle", () => begin(series), { once: true });
  else begin(series);

  series.addEventListener("click", (event) => {
    const button = event.target.closest("[data-go]");
    const link = event.target.closest("a");
    if (button) go(series, destination(series, button.dataset.go));
    if (link) {
      event.preventDefault();
      go(series, series.querySelector(link.hash));
      currentOf(series).focus({ preventScroll: true });
    }
  });
  const chart = series.querySelector(".chances");
  chart?.addEventListener("click", (event) => go(series, tappedIn(chart, series, event)));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".puzzle button");
  if (button) answer(button.closest(".puzzle"), button.value);
});

// The arrow keys step through the series that has the focus, or else through the one in sight.
document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
  const hasAnotherUse = event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".scrolls");
  if (!way || hasAnotherUse) return;
  const isInSight = (series) => {
    const box = series.getBoundingClientRect();
    return series.checkVisibility() && box.bottom > 0 && box.top < innerHeight;
  };
  const series = event.target.closest(".stepping") ?? all(document, ".stepping").find(isInSight);
  if (series) go(series, destination(series, way));
});
