// What a browser does not do by itself: open what a link points to, filter, and step through gaps.

/** A filter opens folded groups until this many tests are shown, since each must be laid out. */
const MOST_OPENED = 250;
const GAPS = ".source > :is(.partial, .uncovered, .unreachable, .faulty)";

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))];
}

/**
 * Opens the element and all that holds it, and gives it the focus.
 * @param {HTMLElement | null | undefined} element
 * @returns {void}
 */
function reveal(element) {
  for (let it = element; it; it = it.parentElement) {
    it.hidden = false;
    if (it instanceof HTMLDetailsElement) it.open = true;
  }
  element?.scrollIntoView();
  if (element instanceof HTMLDetailsElement) {
    element.querySelector("summary")?.focus({ preventScroll: true });
  }
}

/** @returns {void} */
function revealTarget() {
  reveal(document.getElementById(location.hash.slice(1)));
}

/**
 * Goes from the focus to the next gap, or to the one before, and round at the end.
 * @param {boolean} isForward
 * @returns {void}
 */
function stepToGap(isForward) {
  const focus = document.activeElement ?? document.body;
  const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const gaps = isForward ? all(document, GAPS) : all(document, GAPS).reverse();
  const left = focus.closest(GAPS);
  left?.removeAttribute("open");
  reveal(gaps.find((it) => it !== left && focus.compareDocumentPosition(it) & side) ?? gaps[0]);
}

/**
 * Shows the tests of a section that hold every word.
 * @param {HTMLElement} section
 * @param {string[]} words In lower case.
 * @returns {string} How many those are.
 */
function filter(section, words) {
  const tests = all(section, ".test");
  for (const test of tests) {
    const text = test.textContent.toLowerCase();
    test.hidden = !words.every((word) => text.includes(word));
  }
  /** @type {(part: HTMLElement) => number} */
  const shownIn = (part) => all(part, ".test:not([hidden])").length;
  for (const part of all(section, ".entry, .group")) part.hidden = shownIn(part) === 0;
  let shown = 0;
  for (const group of all(section, ".group")) {
    group.toggleAttribute("open", words.length > 0 && shown < MOST_OPENED);
    shown += shownIn(group);
  }
  return words.length > 0 ? `${shownIn(section)} of ${tests.length}` : "";
}

document.documentElement.classList.add("has-script");
addEventListener("hashchange", revealTarget);
// Until the page has loaded, the browser's own jump to the anchor may take the focus away.
addEventListener("load", revealTarget);

// A link to where the address already points changes no hash.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.hash === location.hash) revealTarget();
});

addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  const [section, count] = [target.closest("section"), target.nextElementSibling];
  const words = target.value.toLowerCase().match(/\S+/g) ?? [];
  if (section && count) count.textContent = filter(section, words);
});

addEventListener("keydown", ({ target, key, altKey, ctrlKey, metaKey }) => {
  if (target instanceof HTMLInputElement || altKey || ctrlKey || metaKey) return;
  if (key === "n" || key === "p") stepToGap(key === "n");
});
