"""npm packages: finding them, downloading them when that is allowed, and bundling them with esbuild."""
