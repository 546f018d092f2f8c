# Uses the keys that were added to version 1 after release 0.1.0.
name: additions
schemaVersion: 1
browser: auto
trials: 1
remote: {"https://fonts.example.com/*": null}
reasoning: [{start: "<plan>", end: "</plan>"}]
evals:
  - id: page
    prompt: Greet the user.
    output: index.html
    rules:
      - {id: heading, role: heading, level: 1, hasName: Hello, exact: true, within: {role: main}, points: 4}
      - {id: tidy, wellFormed: true, points: 0}
      - {id: no-bold, not: {selector: b}, penalty: {each: 0.25, max: 1}, maxFindings: 1}
      - {id: healthy, healthy: true}
  - id: component
    prompt: Write a dialog.
    app: {into: src/Answer.tsx, build: "true", serve: dist, timeout: 60}
    rules:
      - {component: Modal, from: "@acme/kit"}
      - api: {package: "@acme/kit", allow: ["data-*"]}
      - tokens: {arbitraryValues: false, literalLengths: [gap]}
      - axe: {standard: wcag22aa}
      - steps:
          - {hover: {role: link, hasName: Help}}
          - {click: {selector: button, hasText: Rename}, dialog: {answer: Shopping}}
          - {reload: true}
          - {assert: {text: Shopping}}
      - rating: {question: "Is it clear?", screenshots: [{name: phone, viewport: {width: 400}}], showSource: false, samples: 3}
  - id: table
    prompt: Answer in a Markdown table.
    artifact: prose
    fences: none
    rules: [{role: cell, column: Price, hasText: "4"}]
  - id: essay
    prompt: Write a greeting.
    output: index.html
    inputs: [brief.txt]
    rules: [{id: tone, rating: {question: "Is it friendly?", by: person}}]
