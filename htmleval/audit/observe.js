// What a visitor could notice of a page now: its lines of text, and everything else about its state.
() => {
  const elements = [...document.querySelectorAll(":not(script)")];
  const state = elements.map((element) => [
    element.localName,
    [...element.attributes].filter(({ name }) => !/^(on|name$|data-htmleval)/.test(name)).map(({ name, value }) => name + value),
    [element.value, element.checked, element === document.activeElement, element.shadowRoot?.innerHTML].map(String),
    element.localName === "canvas" ? element.toDataURL() : null,
  ]);
  return {
    lines: document.body.innerText.split(/[\n\t]/).map((line) => line.trim()).filter(Boolean),
    state: JSON.stringify([state, globalThis.htmlevalTour?.read, document.title, location.href, { ...localStorage }, { ...sessionStorage }]),
    ran: Boolean(globalThis.htmlevalMutantRan),
  };
}
