// Runs in the page, in place of cdn.tailwindcss.com. It keeps one <style>, at the end of <head>, in step with the
// page's classes, its `tailwind.config` and its <style type="text/tailwindcss">. It waits for no timer or frame, so the
// styles are there before anything else can look at the page.
import postcss from "postcss";
import colors from "tailwindcss/colors";
import defaultConfig from "tailwindcss/defaultConfig";
import defaultTheme from "tailwindcss/defaultTheme";
import features from "tailwindcss/lib/processTailwindFeatures";
import plugin from "tailwindcss/plugin";
import resolveConfig from "tailwindcss/resolveConfig";
import plugins from "./plugins.js";

const DIRECTIVES = "@tailwind base;@tailwind components;@tailwind utilities;";
const sheet = document.createElement("style");
const classes = new Set();
let context = null; // the compiler's state, which holds until the config or the page's own CSS changes
let ownCss = "";
let queue = Promise.resolve();
let isQueued = false;

const api = { config: {}, colors, defaultConfig, defaultTheme, plugin, resolveConfig };

// An assignment at any depth, such as `tailwind.config.darkMode = "class"`, is a change of config.
function watched(object) {
  return new Proxy(object, {
    get(target, key) {
      const value = target[key];
      return value && typeof value === "object" && !Object.isFrozen(target) ? watched(value) : value;
    },
    set(target, key, value) {
      target[key] = value;
      context = null;
      schedule();
      return true;
    },
  });
}

function schedule() {
  if (isQueued) return;
  isQueued = true;
  queue = queue.then(update).catch(reportError);
}

function newClasses() {
  const fresh = [];
  for (const element of document.querySelectorAll("[class]")) {
    for (const name of element.classList) {
      if (!classes.has(name)) fresh.push(name);
      classes.add(name);
    }
  }
  return fresh;
}

function resolvedConfig() {
  const config = api.config ?? {};
  return resolveConfig({
    ...config,
    content: { files: [], extract: { html: (text) => text.split(" ") } },
    plugins: [...plugins, ...(Array.isArray(config.plugins) ? config.plugins : [])],
  });
}

async function update() {
  isQueued = false;
  if (!document.body) return;
  const styles = document.querySelectorAll('style[type="text/tailwindcss"]');
  const css = Array.from(styles, (style) => style.textContent).join("\n");
  if (css !== ownCss) context = null;
  ownCss = css;
  const fresh = newClasses();
  if (context && !fresh.length && sheet.isConnected) return;

  const compile = (features.default ?? features)(({ createContext }) => () => {
    const names = context ? fresh : [...classes];
    context ??= createContext(resolvedConfig(), []);
    context.changedContent.push({ content: names.join(" "), extension: "html" });
    return context;
  });
  const result = await postcss([compile]).process(DIRECTIVES + css, { from: undefined, map: false });
  sheet.textContent = result.css;
  if (!sheet.isConnected) document.head.append(sheet);
}

window.tailwind = watched(api);
new MutationObserver(schedule).observe(document.documentElement, {
  attributeFilter: ["class"],
  characterData: true,
  childList: true,
  subtree: true,
});
schedule();
