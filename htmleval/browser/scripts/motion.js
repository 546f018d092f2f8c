// Waiting, as a person does, for what is opening or closing to come to rest.

const LONGEST_MOTION_MS = 1000; // what takes this long is there to be watched, as a toast that fades in and out is
const MOST_MOTIONS = 2; // one after the other, as a backdrop and then its dialog
const RESTLESS_BEGINNINGS = 3;
const KEYFRAME_FIELDS = ["offset", "computedOffset", "easing", "composite"];
const DECORATION = /color$|shadow$|^(background|outline|fill|stroke|textDecoration)/i;
let motionsAtLook = [];
let hasMoved = false;

for (const type of ["transitionrun", "animationstart"]) addEventListener(type, () => (hasMoved = true), true);

// A change of tint, such as most buttons have under the mouse, neither brings anything nor takes it away.
function mayShowOrHide([property, value]) {
  if (property === "opacity") return Number(value) <= 0.01;
  if (property === "color") return isClear(value);
  return !KEYFRAME_FIELDS.includes(property) && !DECORATION.test(property);
}

const isRunning = (animation) => animation.playState === "running" && animation.playbackRate !== 0;

function isShortMotion(animation) {
  const { effect } = animation;
  if (!isRunning(animation) || !(effect?.getComputedTiming().endTime < LONGEST_MOTION_MS)) return false;
  return effect.getKeyframes().flatMap(Object.entries).some(mayShowOrHide);
}

const shortMotions = () => [...roots].flatMap((root) => root.getAnimations()).filter(isShortMotion);

// Noted along with a snapshot, since by the time that Python asks they may be over.
function noteMotions() {
  motionsAtLook = shortMotions();
}

// Whether others kept beginning meanwhile, as on a page that is never at rest. One may just be the next stage.
async function outlast(motions, findMotions) {
  const start = performance.now();
  const seen = new Set(motions);
  let beginnings = 0;
  while (motions.some(isRunning) && performance.now() - start < LONGEST_MOTION_MS) {
    const begun = findMotions().filter((motion) => !seen.has(motion));
    for (const motion of begun) seen.add(motion);
    if (begun.length) beginnings++;
    await tick();
  }
  await nextFrame(); // in which the page hears of their end
  await tick();
  return beginnings >= RESTLESS_BEGINNINGS;
}

// Whether anything was moving at the last look. With `ids`, only what moves those elements or their parts counts.
async function waitIfWasMoving(ids) {
  const elements = ids?.map(elementOf);
  const isNear = (target, element) => !element || isWithin(element, target) || isWithin(target, element);
  const matters = ({ effect }) => !elements || elements.some((element) => isNear(effect.target, element));
  const findMotions = () => shortMotions().filter(matters);
  let motions = motionsAtLook.filter(matters);
  if (!motions.length) return false;
  for (let round = 0; round < MOST_MOTIONS && motions.length; round++) {
    motions = (await outlast(motions, findMotions)) ? [] : findMotions();
  }
  return true;
}

async function waitForRest() {
  if (hasMoved) await nextFrame(); // a motion may be over, and the page not yet have heard
  hasMoved = false;
  noteMotions();
  await waitIfWasMoving(null);
}

Object.assign(probe, { waitIfWasMoving, waitForRest });
