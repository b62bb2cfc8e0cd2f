// The playback controls. All panes show the same step index.

/** Caps the time that one frame advances by, so a background tab does not skip ahead on return. */
const MAX_FRAME_MILLISECONDS = 250;

const getElement = (id) => document.getElementById(id);
const data = JSON.parse(getElement("data").textContent);
const recordings = data.recordings.map((encoded) => new Recording(encoded));
const panes = recordings.map((recording) => new Pane(recording, data, seekTo));
const lastIndex = Math.max(...recordings.map((recording) => recording.lastIndex));
const solutionIndices = recordings.flatMap((recording) => recording.solutionIndices).sort((a, b) => a - b);
const overlayInputs = [...getElement("overlay").elements];
let currentIndex = 0;
let frameRequestId = null;

function renderStep(index) {
  currentIndex = Math.max(0, Math.min(index, lastIndex));
  getElement("slider").value = currentIndex;
  getElement("position").textContent = `${formatNumber(currentIndex + 1)} of ${formatNumber(lastIndex + 1)}`;
  for (const pane of panes) pane.renderStep(currentIndex);
}

function seekTo(index) {
  pausePlayback();
  renderStep(index);
}

function pausePlayback() {
  cancelAnimationFrame(frameRequestId);
  frameRequestId = null;
  getElement("play").textContent = "Play";
}

function startPlayback() {
  if (currentIndex === lastIndex) renderStep(0);
  getElement("play").textContent = "Pause";
  let previousTime = performance.now(), pendingSteps = 0;
  frameRequestId = requestAnimationFrame(function renderFrame(time) {
    const elapsedSeconds = Math.max(0, Math.min(time - previousTime, MAX_FRAME_MILLISECONDS)) / 1000;
    pendingSteps += elapsedSeconds * getElement("speed").value;
    previousTime = time;
    if (pendingSteps >= 1) renderStep(currentIndex + Math.floor(pendingSteps));
    pendingSteps %= 1;
    if (currentIndex === lastIndex) pausePlayback();
    else frameRequestId = requestAnimationFrame(renderFrame);
  });
}

function renderOverlay() {
  const { value } = overlayInputs.find((input) => input.checked);
  for (const pane of panes) pane.boardView.renderOverlay(value);
}

function selectNextOverlay() {
  const selectedIndex = overlayInputs.findIndex((input) => input.checked);
  overlayInputs[(selectedIndex + 1) % overlayInputs.length].checked = true;
  renderOverlay();
}

const buttonActions = {
  restart: () => seekTo(0),
  back: () => seekTo(currentIndex - 1),
  play: () => (frameRequestId === null ? startPlayback() : pausePlayback()),
  step: () => seekTo(currentIndex + 1),
  solution: () => seekTo(solutionIndices.find((index) => index > currentIndex) ?? lastIndex),
  finish: () => seekTo(lastIndex),
};
const keyActions = {
  home: buttonActions.restart, end: buttonActions.finish,
  arrowleft: buttonActions.back, arrowright: buttonActions.step,
  " ": buttonActions.play, s: buttonActions.solution, d: selectNextOverlay,
};

for (const [id, action] of Object.entries(buttonActions)) getElement(id).onclick = action;
getElement("slider").max = lastIndex;
getElement("slider").oninput = (event) => seekTo(event.target.valueAsNumber);
getElement("overlay").onchange = renderOverlay;
document.onkeydown = (event) => {
  const action = keyActions[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};

document.querySelector("main").append(...panes.map((pane) => pane.element));
new ResizeObserver(() => renderStep(currentIndex)).observe(document.querySelector("main"));
renderOverlay();
renderStep(0);
