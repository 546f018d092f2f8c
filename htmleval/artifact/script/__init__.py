"""JavaScript, TypeScript and JSX."""
