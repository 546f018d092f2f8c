// Asks the suite's own Tailwind which classes it knows. Reads {theme, tailwind, classes} and writes JSON.
// Only the theme and the plugins that it names are loaded: the candidate gives nothing but class names.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

const request = JSON.parse(fs.readFileSync(0, "utf8"));
const requireFrom = (folder) => createRequire(path.join(folder, "index.js"));
const isFile = (file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile();

// Node's own resolver does not know the "style" condition, by which a package exports its CSS.
function findStylesheet(id, base) {
  const candidates = [path.resolve(base, id)];
  const [, name, rest] = id.match(/^((?:@[^/]+\/)?[^/]*)(.*)$/);
  for (const modules of requireFrom(base).resolve.paths(id) ?? []) {
    const manifest = path.join(modules, name, "package.json");
    if (!isFile(manifest)) continue;
    const { exports, style, main } = JSON.parse(fs.readFileSync(manifest, "utf8"));
    const exported = exports?.[`.${rest}`] ?? (rest ? undefined : exports);
    const entries = [exported?.style, exported?.default, exported, ...(rest ? [`.${rest}`] : [style, main])];
    for (const entry of entries.filter((found) => typeof found === "string" && !/\.[cm]?js$/.test(found))) {
      candidates.push(path.join(modules, name, entry));
    }
  }
  const found = candidates.flatMap((file) => [file, `${file}.css`]).find(isFile);
  if (!found) throw new Error(`the stylesheet "${id}" is not found from ${base}`);
  return fs.realpathSync(found);
}

const stylesheets = [fs.readFileSync(request.theme, "utf8").replace(/^\uFEFF/, "")];
const options = {
  base: path.dirname(request.theme),
  async loadStylesheet(id, base) {
    const file = findStylesheet(id, base);
    stylesheets.push(fs.readFileSync(file, "utf8"));
    return { path: file, base: path.dirname(file), content: stylesheets.at(-1) };
  },
  async loadModule(id, base) {
    const file = requireFrom(base).resolve(id);
    const loaded = await import(pathToFileURL(file));
    return { path: file, base: path.dirname(file), module: loaded.default ?? loaded };
  },
};

try {
  const tailwind = requireFrom(request.tailwind)("tailwindcss");
  const system = await tailwind.__unstable__loadDesignSystem(stylesheets[0], options);
  const css = system.candidatesToCss(request.classes);
  const answer = { real: request.classes.filter((_, index) => css[index] !== null) };
  if (request.describe) {
    answer.stylesheets = stylesheets;
    answer.variables = [...system.theme.entries()].map(([name]) => system.theme.prefixKey?.(name) ?? name);
    answer.utilities = system.getClassList().map(([name]) => name);
    answer.variants = system.getVariants().flatMap(({ name, values }) => [name, ...values.map((v) => `${name}-${v}`)]);
  }
  fs.writeFileSync(request.answer, JSON.stringify(answer));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
