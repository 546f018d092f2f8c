// Run in the candidate's folder.
import { pathToFileURL } from "node:url";

const { dueOn } = await import(pathToFileURL("lib/due.mjs"));
const cases = { "2030-01-01": "2030-01-15", "2030-12-24": "2031-01-07", "2030-01-06": "2030-01-21" };

for (const [lent, due] of Object.entries(cases)) {
  if (dueOn(lent) !== due) {
    console.error(`lent on ${lent}: expected ${due}, got ${dueOn(lent)}`);
    process.exitCode = 1;
  }
}
