const TONES = { incomplete: "warn", rejected: "bad", failed: "bad" };
// Sound is queued this many seconds ahead, and dropped when it is further ahead than the second.
const [LEAD, MAX_LEAD] = [0.08, 0.4];
const MAX_RATE = 96000;

const $ = (id) => document.getElementById(id);
const screen = $("screen").getContext("2d");
let ended = false;

// Text only ever goes in as text nodes.
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children.filter(Boolean));
  return element;
}

function member({ nickname, level, currentHp, maxHp, status }) {
  const full = currentHp / (maxHp || 1);
  const bar = make("div", `bar ${full > 0.5 ? "good" : full > 0.2 ? "warn" : "bad"}`);
  bar.style.setProperty("--full", `${100 * full}%`);
  const ailment = status && status !== "healthy" ? `, ${status}` : "";
  const health = make("span", "soft health", `${currentHp}/${maxHp}`);
  const name = make("b", "", nickname);
  return make("li", "", name, make("span", "soft", `Lv${level}${ailment}`), health, bar);
}

function line({ turn, action, status, effect, heard, reply, speak }) {
  const talk = (label, words) =>
    words && make("p", "", make("span", "label", label), make("span", "", words));
  return make(
    "li",
    "",
    make("span", "soft", `${turn}`),
    make("code", "", action),
    TONES[status] && make("span", `pill ${TONES[status]}`, status),
    make("p", "", effect),
    talk("Heard", heard),
    talk("Replied", reply),
    talk("Said", speak),
  );
}

function setPhase(text, tone) {
  Object.assign($("phase"), { textContent: text, className: `pill ${tone}` });
}

let newestLine;
function show(state) {
  ended = state.phase === "ended";
  if (ended) setPhase(`ended: ${state.outcome?.replaceAll("_", " ")}`, "");
  else setPhase(`turn ${state.turn}, ${state.phase}`, "good");
  for (const id of ["place", "action", "monologue", "objective"]) {
    const text = state[id] ?? "";
    if ($(id).textContent !== text) $(id).textContent = text;
  }
  [$("cost").textContent, $("usage").textContent] = state.cost;
  $("party").dataset.empty = state.party ? "Nobody yet." : "Not known.";
  $("party").replaceChildren(...(state.party ?? []).map(member));
  for (const pill of $("milestones").children) {
    pill.classList.toggle("good", state.milestones?.includes(pill.textContent) ?? false);
  }
  if (newestLine !== state.lines[0]?.turn) $("lines").replaceChildren(...state.lines.map(line));
  newestLine = state.lines[0]?.turn;
  dispatchEvent(new CustomEvent("state", { detail: state }));
}

// One picture is decoded at a time, and only the newest waits.
let waiting;
let drawing = false;
async function draw(png) {
  waiting = png;
  if (drawing) return;
  drawing = true;
  try {
    while (waiting) {
      const blob = new Blob([waiting], { type: "image/png" });
      waiting = null;
      const picture = await createImageBitmap(blob);
      screen.drawImage(picture, 0, 0, 240, 160);
      picture.close();
    }
  } finally {
    drawing = false;
  }
}

let audio;
let soundOn = false;
let due = 0;
function play(rate, samples) {
  if (!soundOn || !samples.length) return;
  // At the game's own rate the pieces join without clicks.
  if (audio.sampleRate !== Math.min(rate, MAX_RATE)) {
    audio.close();
    [audio, due] = [new AudioContext({ sampleRate: Math.min(rate, MAX_RATE) }), 0];
  }
  if (due > audio.currentTime + MAX_LEAD) return;
  const buffer = audio.createBuffer(2, samples.length / 2, rate);
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let i = 0; i < channel.length; i++) channel[i] = samples[2 * i + side] / 32768;
  }
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  if (due <= audio.currentTime) due = Math.ceil((audio.currentTime + LEAD) * rate) / rate;
  source.start(due);
  due += buffer.duration;
}

$("sound").addEventListener("click", () => {
  audio ??= new AudioContext();
  soundOn = !soundOn;
  $("sound").textContent = `Turn sound ${soundOn ? "off" : "on"}`;
  $("sound").ariaPressed = soundOn;
});

$("talk").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = $("words").value.toWellFormed?.() ?? $("words").value;
  if (!text.trim()) return;
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify({ text }) };
  const response = await fetch("/say", request).catch(() => null);
  if (response?.ok) $("words").value = "";
  $("sent").value = response?.ok ? "Sent. The mind hears it on its next turn." : "It was not sent.";
});

let socket;
function connect() {
  socket = new WebSocket(`ws://${location.host}/stream`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => ($("words").disabled = $("send").disabled = false);
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") return show(JSON.parse(data));
    const rate = new DataView(data).getUint32(0, true);
    if (rate) play(rate, new Int16Array(data, 4));
    else draw(new Uint8Array(data, 4));
  };
  socket.onclose = () => {
    $("words").disabled = $("send").disabled = true;
    if (ended) return;
    setPhase("no contact with the run", "warn");
    setTimeout(connect, 1000);
  };
}
connect();
