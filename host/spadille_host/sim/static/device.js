// Sends key presses to the simulator, and polls it for the panel's picture.

const panelImage = document.getElementById("panel");
const powerSwitch = document.getElementById("power");
const screenText = document.getElementById("text");
const statusLine = document.getElementById("status");

const KEY_SHORTCUTS = { Backspace: "back", ArrowLeft: "back", b: "back", B: "back", m: "menu", M: "menu" };
const POLL_INTERVAL_MS = 30;
const RETRY_INTERVAL_MS = 2000;
const KEY_HIGHLIGHT_MS = 120;

let lastStateId = "";
let requestQueue = Promise.resolve();
let pendingRequestCount = 0;

// Requests are sent one after another, so that quick presses keep their order.
function enqueuePost(path) {
  pendingRequestCount++;
  requestQueue = requestQueue
    .then(() => fetch(path, { method: "POST" }))
    .catch(() => {})
    .then(() => pendingRequestCount--);
}

function findButton(keyName) {
  return document.querySelector(`[data-key="${CSS.escape(keyName)}"]`);
}

function renderState(state) {
  lastStateId = state.id;
  if (state.picture) panelImage.src = state.picture;
  if (state.labels) {
    screenText.textContent = state.text;
    state.labels.forEach((label, index) => {
      findButton(`${index + 1}`).ariaLabel = label || `Key ${index + 1}`;
    });
  }
  panelImage.dataset.refresh = state.refresh ?? "";
  if (!pendingRequestCount) powerSwitch.checked = state.powered;
  if (!state.powered) setStatus("Switched off. E-ink keeps its picture.");
  else setStatus(state.refresh === "full" ? "Cleaning the panel, as the real one does: 4 seconds." : "");
}

function setStatus(message) {
  if (statusLine.textContent !== message) statusLine.textContent = message;
}

async function pollState() {
  try {
    const queueBeforePoll = requestQueue;
    await queueBeforePoll;
    const state = await (await fetch(`/state?seen=${lastStateId}`)).json();
    // A press made during the poll makes its result stale.
    if (queueBeforePoll === requestQueue) renderState(state);
    setTimeout(pollState, POLL_INTERVAL_MS);
  } catch {
    setStatus("The simulator has stopped. Run spadille sim again.");
    setTimeout(pollState, RETRY_INTERVAL_MS);
  }
}

for (const button of document.querySelectorAll("[data-key]")) {
  const pressKey = () => enqueuePost(`/press/${button.dataset.key}`);
  button.addEventListener("pointerdown", (event) => event.button === 0 && pressKey());
  button.addEventListener("mousedown", (event) => event.preventDefault()); // do not take the focus
  button.addEventListener("click", (event) => event.detail === 0 && pressKey()); // Enter, or a screen reader
}

document.addEventListener("keydown", (event) => {
  const button = findButton(KEY_SHORTCUTS[event.key] ?? event.key);
  if (!button || event.repeat || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  button.click();
  button.classList.add("down");
  setTimeout(() => button.classList.remove("down"), KEY_HIGHLIGHT_MS);
});

powerSwitch.addEventListener("change", () => enqueuePost(`/power/${powerSwitch.checked ? "on" : "off"}`));
pollState();
