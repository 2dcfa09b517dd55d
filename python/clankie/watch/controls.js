// The keyboard and gamepads. Keys are named by their place, so the layout does not matter.
const KEYS = {
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
  KeyX: "a", KeyZ: "b", Enter: "start", Backspace: "select", KeyA: "l", KeyS: "r",
};
// By their index in the standard gamepad.
const PAD = { 0: "a", 1: "b", 4: "l", 5: "r", 8: "select", 9: "start", 12: "up", 13: "down", 14: "left", 15: "right" };
const TILT = 0.5;

const keys = new Set();
let [sentHeld, taken] = ["", false];

function tell(input) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(input));
}

function report() {
  const down = new Set(keys);
  for (const pad of [...(navigator.getGamepads?.() ?? [])].filter(Boolean)) {
    pad.buttons.forEach(({ pressed }, index) => pressed && PAD[index] && down.add(PAD[index]));
    const [x, y] = pad.axes;
    if (Math.abs(x) > TILT) down.add(x < 0 ? "left" : "right");
    if (Math.abs(y) > TILT) down.add(y < 0 ? "up" : "down");
  }
  const held = [...down].sort();
  if (`${held}` !== sentHeld) tell({ held });
  sentHeld = `${held}`;
}

addEventListener("keydown", (event) => {
  const elsewhere = event.target === $("words") || event.ctrlKey || event.metaKey || event.altKey;
  if (!taken || elsewhere || !KEYS[event.code]) return;
  event.preventDefault();
  keys.add(KEYS[event.code]);
  report();
});
addEventListener("keyup", (event) => keys.delete(KEYS[event.code]) && report());
addEventListener("blur", () => (keys.clear(), report()));
setInterval(report, 15);

for (const id of ["taken", "paused", "fast"]) {
  $(id)?.addEventListener("click", () => tell({ [id]: $(id).ariaPressed !== "true" }));
}
$("save")?.addEventListener("click", () => tell({ save: true }));

addEventListener("state", ({ detail: { controls } }) => {
  taken = controls.taken && !ended;
  for (const button of $("controls").querySelectorAll("button")) {
    button.disabled = button.id === "taken" ? ended : !taken;
    if (button.id in controls) button.ariaPressed = controls[button.id];
  }
  if ($("taken")) $("taken").textContent = taken ? "Hand back" : "Take the controls";
});
