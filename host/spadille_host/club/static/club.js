// Optional enhancements of the club's page. Every form also works without JavaScript.
// The script runs before the body is parsed, so that it sees the first click on a new page.

const DOUBLE_CLICK_MS = 900; // The slowest setting of Windows.
const DOUBLE_CLICK_PIXELS = 12;
const SUBMIT_CLICK_KEY = "submitClick";

// Return when the user acted, which on a slow computer is well before the handler runs.
function getEventTimeMs(event) {
  return performance.timeOrigin + event.timeStamp;
}

// The first click of a double click can load a page that has another button under the pointer.
// Ignore the second click. `detail` counts clicks, but not taps or slow double clicks.
function isRepeatedClick(event) {
  const previous = JSON.parse(sessionStorage.getItem(SUBMIT_CLICK_KEY));
  if (event.detail !== 1) return event.detail > 1; // It is 0 for the keyboard.
  return (
    previous !== null &&
    Math.abs(getEventTimeMs(event) - previous.timeMs) < DOUBLE_CLICK_MS &&
    Math.hypot(event.screenX - previous.x, event.screenY - previous.y) < DOUBLE_CLICK_PIXELS
  );
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a");
  if (!control) return;
  if (isRepeatedClick(event)) {
    event.preventDefault();
  } else if ("print" in control.dataset) {
    window.print();
  } else if (control.form?.method === "post") {
    const click = { timeMs: getEventTimeMs(event), x: event.screenX, y: event.screenY };
    sessionStorage.setItem(SUBMIT_CLICK_KEY, JSON.stringify(click));
  }
});

// A click after an edit is deliberate.
document.addEventListener("input", () => sessionStorage.removeItem(SUBMIT_CLICK_KEY));

// Reject a file that is too large before it is uploaded.
document.addEventListener("change", ({ target: fileInput }) => {
  if (!fileInput.dataset.maxBytes) return;
  const isTooLarge = fileInput.files[0]?.size > Number(fileInput.dataset.maxBytes);
  fileInput.setCustomValidity(isTooLarge ? fileInput.dataset.sizeError : "");
  fileInput.reportValidity();
});

// Mark a submitted form as busy, so that club.css can show it and it is submitted only once.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
});

// The browser's Back button restores the page as it was left, with the form still busy.
window.addEventListener("pageshow", ({ persisted: isRestored }) => {
  if (isRestored) for (const form of document.forms) form.ariaBusy = null;
});
