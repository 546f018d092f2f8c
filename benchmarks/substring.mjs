// The yardstick for a cold start: the least that a substring grader can do.
import { readFileSync } from "node:fs";

const [suite, id, file] = process.argv.slice(2);
const entry = JSON.parse(readFileSync(suite, "utf8")).evals.find((candidate) => candidate.id === id);
const page = readFileSync(file, "utf8");
const wanted = [...entry.expectedComponents, ...entry.expectedAttributes, ...entry.expectedText];
const passes = wanted.every((text) => page.includes(text)) && !entry.forbiddenPatterns.some((p) => RegExp(p, "i").test(page));
console.log(passes ? "PASS" : "FAIL");
process.exitCode = passes ? 0 : 1;
