// Runs in a component's page before all else. The bundle of libraries calls `provide`, and the candidate's `mount`.
globalThis.htmleval = (() => {
  const modules = {};
  const places = new WeakMap(); // from an element's props, which React keeps, to where the candidate wrote it
  const loaded = new Promise((resolve) => addEventListener("load", () => setTimeout(resolve)));
  let isMounted = false;

  function provide(libraries) {
    Object.assign(modules, libraries);
    adaptReactDom();
    recordPlaces();
    // For code that was written for a page with React in script tags.
    Object.assign(globalThis, { React: modules.react, ReactDOM: modules["react-dom"] });
    const imports = Object.fromEntries(Object.keys(modules).map((name) => [name, asModule(name)]));
    const map = Object.assign(document.createElement("script"), { type: "importmap" });
    map.textContent = JSON.stringify({ imports });
    document.head.appendChild(map).remove();
  }

  // A real module, so that the browser itself refuses an import of a name that the library lacks.
  function asModule(name) {
    const lines = Object.keys(modules[name]).map((key, index) => {
      return `const v${index} = library[${JSON.stringify(key)}]; export { v${index} as ${JSON.stringify(key)} };`;
    });
    const source = `const library = htmleval.require(${JSON.stringify(name)});\n${lines.join("\n")}`;
    return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  }

  function extend(name, additions) {
    modules[name] = { ...modules[name], ...additions, default: { ...modules[name].default, ...additions } };
  }

  // Code that mounts itself gets the wrapper too, whichever container and version of React it was written for.
  function adaptReactDom() {
    const { createRoot: createRealRoot } = modules["react-dom/client"];
    function createRoot(container, options) {
      const root = createRealRoot(container ?? document.getElementById("root"), options);
      const wrapped = (app) => (htmleval.Wrapper ? modules.react.createElement(htmleval.Wrapper, null, app) : app);
      return {
        render(app) {
          isMounted = true;
          root.render(wrapped(app));
        },
        unmount: () => root.unmount(),
      };
    }
    extend("react-dom/client", { createRoot });
    extend("react-dom", { createRoot, render: (app, container) => createRoot(container).render(app) });
  }

  function recordPlaces() {
    const real = modules["react/jsx-dev-runtime"].jsxDEV;
    function jsxDEV(type, props, key, isStatic, source, self) {
      const element = real(type, props, key, isStatic, source, self);
      const file = htmleval.files.indexOf(source?.fileName);
      if (file >= 0) places.set(element.props, [file + 1, source.lineNumber, source.columnNumber - 1]);
      return element;
    }
    extend("react/jsx-dev-runtime", { jsxDEV });
  }

  // The probe asks where an element comes from. One that a library drew belongs to the nearest tag of the candidate's.
  function answerProbe(event) {
    const element = event.composedPath()[0];
    const key = Object.keys(element).find((name) => name.startsWith("__reactFiber$"));
    for (let fiber = element[key]; fiber; fiber = fiber.return) {
      const place = places.get(fiber.memoizedProps);
      if (place) {
        const mark = place.reduce((sum, part) => sum * htmleval.radix + Math.min(part, htmleval.radix - 1));
        return element.setAttribute("data-htmleval-at", mark);
      }
    }
  }
  addEventListener("htmleval-locate", answerProbe, true);

  async function mount(app) {
    await loaded; // by when code that mounts itself has done so
    if (isMounted) return;
    if (!app) throw new Error("there is no component to mount. Export one as the default");
    const { createElement, isValidElement } = modules.react;
    modules["react-dom/client"].createRoot().render(isValidElement(app) ? app : createElement(app));
  }

  return { provide, mount, require: (name) => modules[name] };
})();
